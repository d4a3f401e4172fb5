import { expect, test } from 'vitest'
import { judge } from '../../chaos/history.js'
import { judgeRuns } from '../../chaos/run-history.js'
import { judgeTasks, signature } from '../../chaos/task-history.js'

function soundHistory() {
  const messages = () =>
    ['a', 'b', 'c'].map((content, i) => ({ id: `msg_${content}`, threadId: 'thr_1', sequence: i + 2, content }))
  const log = [
    ...messages().map(({ id }) => ({ kind: 'MESSAGE_SENT', subjectId: id })),
    { kind: 'ASK_ESCALATED', subjectId: 'ask_1' },
    { kind: 'ASK_RESOLVED', subjectId: 'ask_1' },
  ].map((event, i) => ({ id: `evt_${i}`, ...event }))
  const ids = () => log.map(({ id }) => id)
  return {
    acknowledged: messages(),
    stored: messages(),
    log,
    subscribers: [{ name: 'Watcher', saw: ids(), visible: ids() }],
    deadlines: [{ id: 'ask_1', endsWith: 'ASK_RESOLVED' }],
  }
}

const faultsIn = (history, by = judge) =>
  Object.entries(by(history)).flatMap(([name, cases]) => (cases.length > 0 ? [name] : []))

test('the checker passes a sound history', () => {
  expect(faultsIn(soundHistory())).toEqual([])
})

test.for([
  ['an acknowledged message that is not stored', 'lost', ({ stored }) => stored.pop()],
  ['a message whose text changed', 'lost', ({ stored }) => (stored[1].content = 'other')],
  ['a message without its event', 'lost', ({ log }) => log.splice(2, 1)],
  ['a retry stored again', 'storedTwice', ({ stored }) => stored.push({ ...stored[2], id: 'msg_again', sequence: 5 })],
  ['sends that overtook each other', 'outOfOrder', ({ acknowledged }) => acknowledged.reverse()],
  ['a log in another order than its thread', 'outOfOrder', ({ log }) => log.reverse()],
  ['a subscriber that got events out of order', 'outOfOrder', ({ subscribers }) => subscribers[0].saw.reverse()],
  ['a subscriber that missed an event', 'missedEvents', ({ subscribers }) => subscribers[0].saw.splice(1, 1)],
  ['a subscriber that got an event twice', 'repeatedEvents', ({ subscribers }) => subscribers[0].saw.push('evt_4')],
  ['a deadline that never fired', 'deadlinesNotFiredOnce', ({ log }) => log.pop()],
  ['an ask that expired twice', 'deadlinesNotFiredOnce', ({ log }) => log.push(log[4])],
  ['an ask that escalated twice', 'deadlinesNotFiredOnce', ({ log }) => log.push(log[3])],
])('the checker finds %s', ([, fault, damage]) => {
  const history = soundHistory()
  damage(history)
  expect(faultsIn(history)).toEqual([fault])
})

/** A task whose first attempt was lost, and whose second completed. */
function soundTasks() {
  const at = (second: number) => `2030-01-01T00:00:0${second}.000Z`
  const write = (type, attempt, second) => ({
    type,
    content: `${signature('thr_1', attempt)}Text`,
    attempt,
    createdAt: at(second),
  })
  const writes = [write('STATUS', 1, 1), write('COMPLETION', 2, 5)]
  const attempts = [
    { number: 1, worker: 'a', outcome: 'LOST', startedAt: at(0), endedAt: at(2) },
    { number: 2, worker: 'b', outcome: 'COMPLETED', startedAt: at(3), endedAt: at(5) },
  ]
  const task = {
    id: 'thr_1',
    title: 't1',
    status: 'COMPLETED',
    result: writes[1].content,
    attempts,
    writes,
    questions: 1,
    closings: 1,
    tokens: 1,
  }
  const printed = ['began', 'spending', 'spent', 'spending'].map((word) => `${word} ${signature('thr_1', 1)}`)
  return { expected: ['t1'], tasks: [task], printed, processesLeft: [], task, write, at }
}

test('the checker passes a sound history of tasks', () => {
  expect(faultsIn(soundTasks(), judgeTasks)).toEqual([])
})

test.for([
  ['an acknowledged task that is not stored', 'tasksLost', ({ expected }) => expected.push('t2')],
  ['a task that was delegated twice', 'madeTwice', ({ tasks, task }) => tasks.push(task)],
  ['a question that was asked again', 'madeTwice', ({ task }) => task.questions++],
  ['a task that never ended', 'leftWaiting', ({ task }) => (task.status = 'ACTIVE')],
  ['a task that failed', 'notOneResult', ({ task }) => (task.status = 'FAILED')],
  ['a task that closed twice', 'notOneResult', ({ task }) => task.closings++],
  ['a second result', 'notOneResult', ({ task, write }) => task.writes.push(write('COMPLETION', 1, 1))],
  ['a result other than the one that was sent', 'notOneResult', ({ task }) => (task.result += '!')],
  ['two attempts that completed', 'notOneResult', ({ task }) => (task.attempts[0].outcome = 'COMPLETED')],
  ['attempts that ran side by side', 'overlappingAttempts', ({ task, at }) => (task.attempts[0].endedAt = at(4))],
  ['an attempt that never ended', 'overlappingAttempts', ({ task }) => (task.attempts[0].endedAt = null)],
  ["a write after its attempt's end", 'staleWrites', ({ task, write }) => task.writes.push(write('STATUS', 1, 4))],
  ["a write stored as the next attempt's", 'staleWrites', ({ task }) => (task.writes[0].attempt = 2)],
  ['a late write that was accepted', 'staleWrites', ({ printed }) => printed.push('accepted thr_1#1 ')],
  ['an attempt that two handlers began', 'attemptsRunTwice', ({ printed }) => printed.push(printed[0])],
  ['a report that was acknowledged and not counted', 'usageMiscounted', ({ task }) => (task.tokens = 0)],
  ['more usage than was reported', 'usageMiscounted', ({ task }) => (task.tokens = 3)],
  ['a process that outlived its attempt', 'processesLeft', ({ processesLeft }) => processesLeft.push(4242)],
])('the checker finds %s', ([, fault, damage]) => {
  const history = soundTasks()
  damage(history)
  expect(faultsIn(history, judgeTasks)).toEqual([fault])
})

/** A run whose three spenders each had a report in flight when it reached its budget. */
function soundRuns() {
  const task = (content, result, tokens = 0) => ({ content, result, tokens })
  const stage = (name, ...tasks) => ({ name, status: tasks.length > 0 ? 'SUCCEEDED' : 'SKIPPED', tasks })
  const stages = [
    stage('plan', task('Plan', 'P')),
    stage('build', ...['A', 'B', 'C'].map((result) => task('Build P', result, 6))),
    stage('extra'),
    stage('sum', task('Sum A B C', 'S')),
  ]
  const readings = [{ limit: 5, used: 7, inFlight: 3 }]
  const run = { key: 'k', title: 'w1', outcome: 'SUCCEEDED', stages, tokens: 18, readings }
  return { expected: ['w1'], runs: [run], run, stages }
}

test('the checker passes a sound history of runs', () => {
  expect(faultsIn(soundRuns(), judgeRuns)).toEqual([])
})

test.for([
  ['an acknowledged run that is not stored', 'runsLost', ({ runs }) => runs.pop()],
  ['a run that was started twice', 'runsMadeTwice', ({ runs, run }) => runs.push(run)],
  ['a run that never ended', 'runsLeftWaiting', ({ run }) => (run.outcome = null)],
  ['a run that failed', 'runsNotAsDefined', ({ run }) => (run.outcome = 'FAILED')],
  ['a stage that started twice', 'runsNotAsDefined', ({ stages }) => stages[0].tasks.push(stages[0].tasks[0])],
  ['a stage that started early', 'runsNotAsDefined', ({ stages }) => (stages[3].tasks[0].content = 'Sum A B')],
  ["a total other than its tasks' sum", 'wrongTotals', ({ run }) => run.tokens++],
  ['a budget passed by more than was in flight', 'budgetsPassed', ({ run }) => run.readings[0].used++],
])('the checker finds %s', ([, fault, damage]) => {
  const history = soundRuns()
  damage(history)
  expect(faultsIn(history, judgeRuns)).toEqual([fault])
})
