import { expect, test } from 'vitest'
import { judge } from '../../chaos/history.js'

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

const faultsIn = (history) => Object.entries(judge(history)).flatMap(([name, count]) => (count > 0 ? [name] : []))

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
