// A run as the morning's report: how each stage went, who did what, and what still needs a person.
import { allPages } from '../../client/connection/reading.js'
import { counted } from '../../client/reports/counted.js'
import { shellWord } from '../../protocol/shell.js'
import * as api from '../generated/operations.js'
import { hintsFor, type Hints } from '../session/hints.js'
import { noteMore } from '../session/lists.js'
import type { Session } from '../session/session.js'
import { describeAttempt, tag, threadTag } from '../terminal/events.js'
import { styled, type Output, type Span } from '../terminal/output.js'
import { budgetText, costCell, usageText } from '../terminal/spending.js'
import { duration, oneLine, relative, shorten } from '../terminal/text.js'
import { decisionText } from '../terminal/transcript.js'
import { branchOf, mergeHint, type Branch } from './branch.js'
import { absenceText, readNeeds, readRun, readStages, reviewHint, type Needs, type Run, type Stage } from './reading.js'

type Task = api.RunTaskFragment

const NOTE_WIDTH = 200

export function runTag({ outcome, pause, blockerCounts }: api.RunSummaryFragment): Span {
  if (!outcome && !pause && blockerCounts[0]?.needsPerson) return styled('yellow', 'BLOCKED')
  return tag(outcome ?? (pause ? 'PAUSED' : 'RUNNING'))
}

export function tasksText({ threadCounts }: api.RunSummaryFragment): string {
  return threadCounts.map(({ status, count }) => `${count} ${status.toLowerCase()}`).join(', ')
}

/** `limit` is how many tasks of each stage are printed. */
export async function showRun(session: Session, key: string, limit: number): Promise<void> {
  const run = await readRun(session, key)
  const all = await readStages(session, key)
  const threads = await allPages(async (after) => (await session.request(api.RunTasksDocument, { key, after })).threads)
  const needs = await readNeeds(session, key, await session.parley.me({ signal: session.signal }))
  const hints = await hintsFor(session)
  const branch = await branchOf(key, session.io)
  // A reviewer's task shows as its verdict.
  const tasks = threads.filter(({ reviewOfId }) => !reviewOfId)
  const withTasks = (stage: Stage): Stage & { tasks: Task[] } => ({
    ...stage,
    tasks: tasks.filter((task) => task.stage?.id === stage.id),
  })
  const stages = all.filter(({ replaced }) => !replaced).map(withTasks)
  const replaced = all.filter((stage) => stage.replaced && stage.startedAt).map(withTasks)
  const otherTasks = tasks.filter(({ stage }) => !stage)

  session.print({ ...run, branch, stages, replacedStages: replaced, otherTasks, needs }, (out) => {
    const inputs = Object.entries((run.inputs ?? {}) as Record<string, unknown>)
    const end = Math.max(...all.map(({ finishedAt }) => Date.parse(finishedAt ?? '') || 0))
    out.fields({
      Run: styled('bold', run.key),
      Workflow: run.workflow,
      Status: runTag(run),
      Inputs: inputs.map(([name, value]) => `${name}=${shorten(JSON.stringify(value), NOTE_WIDTH)}`).join(', '),
      Started: relative(run.createdAt),
      Took: Boolean(run.outcome && run.workflow) && end > 0 && duration(end - Date.parse(run.createdAt)),
      Spent: usageText(run.usage) || 'nothing reported',
      Budget: budgetText(run, run.usage),
      Branch: branch && `${branch.name}${branch.merged ? ', which has nothing that your own branch lacks' : ''}`,
    })
    for (const stage of stages) {
      out.line()
      out.row([styled('bold', stage.name), tag(stage.status), stageText(stage)], [], { cut: false })
      if (stage.approval?.decision === 'APPROVED') out.quote(oneLine(`${decisionText(stage.approval)}.`))
      printTasks(out, stage.tasks, limit)
    }
    if (otherTasks.length > 0) out.line('\n', styled('bold', stages.length > 0 ? 'Other tasks' : 'Tasks'))
    printTasks(out, otherTasks, limit)
    if (replaced.length > 0) out.line('\n', styled('bold', 'Before it was run again'))
    for (const stage of replaced) out.row([stage.name, tag(stage.status), styled('dim', stage.id), stage.reason ?? ''])
    printNeeds(out, { ...run, branch }, needs, hints)
  })
  if (!session.json && [otherTasks, ...stages.map((stage) => stage.tasks)].some(({ length }) => length > limit))
    noteMore(session, `${limit} tasks of each stage, and first those that did not complete`)
}

function stageText({ startedAt, finishedAt, completedCount, taskCount, quorum, reason }: Stage): string {
  if (!startedAt) return reason ?? ''
  const needed = quorum < taskCount ? `, ${quorum} needed` : ''
  const took = finishedAt ? `, in ${duration(Date.parse(finishedAt) - Date.parse(startedAt))}` : ''
  return `${completedCount} of ${counted(taskCount, 'task')} completed${needed}${took}. ${reason ?? ''}`
}

function printTasks(out: Output, tasks: Task[], limit: number): void {
  const rank = ({ status }: Task): number => Number(status === 'COMPLETED')
  const shown = tasks.length > limit ? tasks.toSorted((a, b) => rank(a) - rank(b)).slice(0, limit) : tasks
  const priced = shown.some(({ totalUsage }) => costCell(totalUsage))
  const note = (text: string): void => out.quote(shorten(oneLine(text), NOTE_WIDTH))
  for (const task of shown) {
    const { id, child, title, attempts, verdicts, error } = task
    const cost = priced ? [costCell(task.totalUsage)] : []
    out.row(['', styled('dim', id), child?.name ?? '', threadTag(task), ...cost, title], [0, 0, 10, 9, 6])
    if (attempts.length > 1) for (const attempt of attempts) note(describeAttempt(attempt))
    for (const { verdict, from, content } of verdicts)
      note(
        `${verdict === 'ACCEPT' ? 'Accepted' : 'Sent back'} by ${from.name}${/^(Accepted\.)?$/.test(content) ? '.' : `: ${content}`}`,
      )
    if (error && (attempts.length < 2 || error !== attempts.at(-1)?.error)) note(error)
  }
}

/** The blockers that are only counted. */
const HELD: Partial<Record<api.BlockerKind, string>> = { PAUSE: 'paused', PERSON_TASK: 'with people', STALL: 'stalled' }

function printNeeds(
  out: Output,
  run: Run & { branch: Branch | null },
  { asks, reviews, absent }: Needs,
  hints: Hints,
): void {
  const { pause, key, workflow, outcome, branch } = run
  const items = [
    ...(pause ? [[pause.explanation, hints.unpause(pause, key)]] : []),
    ...asks
      .filter(({ id }) => id !== pause?.ask?.id)
      .map((ask) => [
        `${ask.needsApproval ? 'An approval' : `${ask.from.name} asks`}: ${ask.question}`,
        hints.next(ask),
      ]),
    ...reviews.map(({ id, title, review }) => [`A review of "${title}". ${review?.why ?? ''}`, reviewHint(id)]),
    ...run.blockerCounts.flatMap(({ kind, count }) => {
      const tasks = kind === 'PAUSE' && pause ? count - 1 : count
      return HELD[kind] && tasks > 0
        ? [[`It has ${counted(tasks, 'task')} ${HELD[kind]}.`, `parley why --run ${shellWord(key)}`]]
        : []
    }),
    ...absent.map((name) => [absenceText(name)]),
    ...(workflow && outcome && outcome !== 'SUCCEEDED'
      ? [['It did not succeed.', `parley rerun ${shellWord(key)}`]]
      : []),
    ...(outcome === 'SUCCEEDED' && branch?.merged === false ? [['Its work is ready to merge.', mergeHint(key)]] : []),
  ]
  out.line('\n', items.length > 0 ? styled('yellow', 'Needs a person') : 'Nothing needs a person.')
  for (const [what = '', how = ''] of items) {
    out.line(`  ${shorten(oneLine(what), NOTE_WIDTH)}`)
    out.quote(oneLine(how))
  }
}
