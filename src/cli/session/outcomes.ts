// How a thread, ask or stage ended: its result on standard output, or else an exit code and the reason.
import { found, NotApprovedError, StageFailedError, ThreadFailedError } from '../../client/base/errors.js'
import { ReadStageDocument } from '../../client/generated/operations.js'
import { readStageThreads } from '../../client/connection/reading.js'
import type { StageResult } from '../../client/actions/stage-handle.js'
import type { Ask, Thread } from '../../client/base/types.js'
import { EXIT, Exit } from '../terminal/exit.js'
import type { Session } from './session.js'
import { tag } from '../terminal/events.js'
import { styled, type Output } from '../terminal/output.js'

export function reportThread(session: Session, thread: Thread): void {
  const completed = thread.status === 'COMPLETED'
  session.print(thread, (out) => out.text(completed ? (thread.result ?? '') : ''))
  if (!completed) throw new ThreadFailedError(thread)
}

/** Standard output holds only what somebody really answered, so a script cannot take silence for an answer. */
export function reportAsk(session: Session, ask: Ask): void {
  const approved = !ask.needsApproval || ask.decision === 'APPROVED'
  session.print(ask, (out) => out.text(approved ? (ask.answer ?? '') : ''))
  if (!approved) throw new NotApprovedError(ask)
  if (ask.status === 'ANSWERED') return
  const guess = ask.defaultAnswer == null ? '.' : `: ${ask.defaultAnswer}`
  const next = ask.proceedOnExpiry ? `go on with your best guess${guess}` : 'do not proceed.'
  const why = ask.status === 'EXPIRED' ? `Nobody answered in time, so ${next}` : 'The ask was cancelled unanswered.'
  throw new Exit(EXIT.unsuccessful, why)
}

export function reportBroadcast(session: Session, asks: Ask[]): void {
  session.print(asks, (out) => {
    for (const { to, status, answer } of asks) {
      out.row([styled('bold', to?.name ?? 'people'), tag(status)])
      out.quote(answer ?? '')
    }
  })
  const silent = asks.filter(({ status }) => status !== 'ANSWERED').length
  if (silent > 0) throw new Exit(EXIT.unsuccessful, `${silent} of ${asks.length} did not answer.`)
}

export async function readStage(session: Session, id: string, enough = Infinity): Promise<StageResult> {
  const stage = found((await session.request(ReadStageDocument, { id })).stage, 'stage', id)
  return { stage, threads: await readStageThreads(session.parley.connection, id, session.signal, enough) }
}

export function printTasks(out: Output, threads: Thread[]): void {
  for (const { id, child, status, title, result, error } of threads) {
    out.row([styled('dim', id), styled('bold', child?.name ?? ''), tag(status), title])
    out.quote(error ?? result ?? '')
  }
}

export function reportStage(session: Session, { stage, threads }: StageResult): void {
  session.print({ ...stage, threads }, (out) => printTasks(out, threads))
  if (stage.status !== 'SUCCEEDED') throw new StageFailedError(stage, threads)
}
