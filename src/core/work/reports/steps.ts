// Steps are no messages: they make no event and enter no inbox. Those who watch a thread are woken by its id.
import { hash } from 'node:crypto'
import { invalid, Refusal } from '../../../base/errors.js'
import { NO_USAGE } from '../../../protocol/usage.js'
import type { Actor, Step, StepKind, StepStatus, Thread } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { lookUpThread } from '../../identity/lookup.js'
import { isWorkspaceFull } from '../../identity/quota.js'
import { requireWriter } from '../../identity/roles.js'
import { atEntry, checkLines, checkList, checkName, checkRange, type Maybe } from '../../input/checks.js'
import type { Limits } from '../../input/limits.js'
import { defer, SLICE_ROWS } from '../../operations/jobs.js'
import { operation } from '../../operations/operation.js'
import { actIn } from '../attempts/attempt.js'
import { stepStateOf, type StepState } from '../attempts/step-state.js'
import { activate } from '../threads/activate.js'
import { noteActivity } from '../threads/state.js'
import { charge } from './ledger.js'
import { watchForLoop } from './repeats.js'
import { appendText, EMPTY } from './step-text.js'

export interface StepInput {
  key: string
  title?: Maybe<string>
  kind?: Maybe<StepKind>
  status?: Maybe<StepStatus>
  input?: Maybe<string>
  output?: Maybe<string>
  outputAt?: Maybe<number>
  files?: Maybe<readonly string[]>
  log?: Maybe<boolean>
}

export interface ReportStepsInput {
  threadId: string
  attempt?: Maybe<number>
  steps: readonly StepInput[]
}

export const MAX_TITLE_LENGTH = 500
const NOT_KEPT = '[This was not kept, because the workspace is full.]'

function checkStep(limits: Limits, { key, files, output, outputAt }: StepInput): void {
  checkName('key', key)
  checkLines(limits, 'files', files)
  checkRange('outputAt', outputAt, 0, Number.MAX_SAFE_INTEGER)
  if (outputAt != null && output == null) throw invalid('outputAt says where output goes. Give output too.')
}

/** A key is unique in an attempt, or in a worker's hold on a conversation. */
function stepIdOf(thread: Thread, agentId: string, hold: Tx['acting'], key: string, attempt = thread.attempt): string {
  const identity = [thread.id, agentId, hold?.number === null ? hold.id : attempt, key]
  // A thread's steps are neighbours in the index of ids, so a report rewrites few of its pages.
  return `stp_${thread.id.slice(-6)}${hash('sha256', JSON.stringify(identity), 'hex').slice(0, 16)}`
}

function newStep(tx: Tx, id: string, thread: Thread, me: Actor, input: StepInput, state: StepState): Step {
  state.running++
  return tx.steps.insert({
    id,
    workspaceId: tx.workspaceId,
    threadId: thread.id,
    agentId: me.id,
    attempt: thread.attempt,
    holdId: tx.acting?.id ?? (me.id === thread.childId ? thread.attemptId : null),
    key: input.key,
    sequence: ++state.count,
    version: 0,
    afterMessage: thread.messageCount,
    title: input.key,
    kind: 'OTHER',
    status: 'RUNNING',
    isLog: input.log ?? false,
    outputLength: 0,
    startedAt: tx.now,
    endedAt: null,
    files: '[]',
    input: null,
    output: null,
  })
}

/** Work under way goes on in a full workspace, so its steps are still counted there, and lose only their text. */
function textsOf(tx: Tx, step: Step, { input, output, outputAt, files }: StepInput): Partial<Step> {
  const full = isWorkspaceFull(tx)
  const texts: { -readonly [Name in keyof Step]?: Step[Name] } = {}
  if (files && !full) texts.files = JSON.stringify(files)
  if (input != null) texts.input = full ? NOT_KEPT : appendText(EMPTY, input).text
  if (output == null) return texts
  const before = outputAt == null ? EMPTY : { text: step.output ?? '', length: step.outputLength }
  const { text, length } = appendText(before, output, outputAt ?? 0)
  const noted = before.text.endsWith(NOT_KEPT) ? before.text : before.text + NOT_KEPT
  return { ...texts, output: full ? noted : text, outputLength: length }
}

function setStatus(tx: Tx, step: Step, status: StepStatus, state: StepState): void {
  state.running += Number(status === 'RUNNING') - Number(step.status === 'RUNNING')
  tx.steps.update(step, {
    status,
    endedAt: status === 'RUNNING' ? null : (step.endedAt ?? tx.now),
    version: ++state.version,
  })
}

function saveState(tx: Tx, thread: Thread, state: StepState): void {
  tx.threads.update(thread, { stepState: JSON.stringify(state) })
  tx.wake(thread.id)
}

/** Whether it is the rest of the log of an attempt that has ended. One that was lost has no more say. */
async function isLateLog(tx: Tx, me: Actor, { threadId, attempt, steps }: ReportStepsInput): Promise<boolean> {
  if (tx.acting || attempt == null || !steps.every(({ log }) => log)) return false
  const [own] = await tx.attempts.find({ where: { subjectId: threadId, number: attempt, agentId: me.id } })
  return own?.endedAt != null && own.outcome !== 'LOST'
}

/** A program's last words often say why it was stopped. They change nothing else, so a closed thread takes them too. */
async function finishLogs(
  tx: Tx,
  thread: Thread,
  me: Actor,
  attempt: number,
  steps: readonly StepInput[],
): Promise<Thread> {
  const state = stepStateOf(thread)
  for (const input of steps) {
    const id = stepIdOf(thread, me.id, undefined, input.key, attempt)
    const known = await tx.steps.get(id)
    if (known && !known.isLog) throw invalid('That attempt is over, so only its logs take more.')
    const step = known ?? newStep(tx, id, thread, me, input, state)
    const title = input.title?.slice(0, MAX_TITLE_LENGTH).toWellFormed()
    tx.steps.update(step, { title, ...(!known && { attempt, holdId: null }), ...textsOf(tx, step, input) })
    const status = input.status ?? step.status
    setStatus(tx, step, status === 'RUNNING' ? 'SUCCEEDED' : status, state)
  }
  saveState(tx, thread, state)
  return thread
}

/** It needs no idempotency key, since the same report a second time changes nothing. */
export const reportSteps = operation<ReportStepsInput, Thread>('reportSteps', async (report, { limits, caller }) => {
  const { threadId, steps } = report
  for (const [i, step] of checkList(limits, 'steps', steps).entries())
    await atEntry('steps', i, () => checkStep(limits, step))
  return {
    routine: true,
    about: () => ({ thread: threadId }),
    async prefetch(tx) {
      const thread = await tx.threads.get(threadId)
      const hold = caller.attempt && (await tx.attempts.get(caller.attempt.id))
      if (thread?.stepState)
        await Promise.all(steps.map(({ key }) => tx.steps.get(stepIdOf(thread, caller.id, hold, key))))
    },
    async run(tx, me) {
      const thread = await lookUpThread(tx, me, threadId)
      requireWriter(me)
      if (await isLateLog(tx, me, report)) return finishLogs(tx, thread, me, report.attempt!, steps)
      await activate(tx, thread)
      if (me.id !== (thread.childId ?? me.id) && me.kind === 'PERSON')
        throw new Refusal('FORBIDDEN', "Steps are reported by those who work in a thread. Use the child's token.")
      await actIn(tx, thread, me, report.attempt)
      if (me.id === thread.childId) await noteActivity(tx, thread)
      const state = stepStateOf(thread)
      let begun = 0
      for (const input of steps) {
        const id = stepIdOf(thread, me.id, tx.acting, input.key)
        const known = thread.stepState ? await tx.steps.get(id) : tx.steps.peek(id)
        const step = known ?? newStep(tx, id, thread, me, input, state)
        if (!known && !step.isLog) begun++
        tx.steps.update(step, {
          title: input.title?.slice(0, MAX_TITLE_LENGTH).toWellFormed(),
          kind: input.kind ?? undefined,
          ...textsOf(tx, step, input),
        })
        // A finished step never runs again, so a report that is repeated cannot count towards a loop.
        const finishes = step.status === 'RUNNING' && (input.status ?? 'RUNNING') !== 'RUNNING'
        setStatus(tx, step, input.status && input.status !== 'RUNNING' ? input.status : step.status, state)
        if (finishes) await watchForLoop(tx, thread, me, step, state)
      }
      saveState(tx, thread, state)
      if (begun > 0) await charge(tx, { to: thread, agent: me, model: null, usage: { ...NO_USAGE, steps: begun } })
      return thread
    },
  }
})

/** Ends some of the steps that an attempt or a closed thread has left running, and leaves the rest to another job. */
export async function cancelSteps(tx: Tx, threadId: string, holdId?: string): Promise<void> {
  const thread = await tx.threads.get(threadId)
  if (!thread || thread.deletedAt) return
  const state = stepStateOf(thread)
  const steps = await tx.steps.find({ where: { threadId, status: 'RUNNING', holdId }, take: SLICE_ROWS })
  for (const step of steps) setStatus(tx, step, step.isLog ? 'SUCCEEDED' : 'CANCELLED', state)
  saveState(tx, thread, state)
  if (steps.length === SLICE_ROWS) defer(tx, { kind: 'cancelSteps', threadId, holdId })
}
