// A thread's attempts as history: no worker holds them, and they have no token.
import { newAttempt } from '../../core/work/attempts/attempt.js'
import type { Thread } from '../../store/models.js'
import type { ImportBatch } from './import-batch.js'
import type { Shaped } from './shapes.js'

/** Adds the record's attempts to those of an earlier import, and leaves the thread numbered as a live one would be. */
export async function loadAttempts(batch: ImportBatch, thread: Thread, record: Shaped<'thread'>): Promise<void> {
  const { tx } = batch
  const byNumber = new Map((await tx.attemptsAt.get(thread.id)).map((attempt) => [attempt.number!, attempt]))
  for (const { number, agent, worker, startedAt, outcome, endedAt, error } of record.attempts ?? []) {
    const agentId = await batch.actorId(agent)
    const attempt = byNumber.get(number) ?? newAttempt(tx, thread.id, agentId, number)
    byNumber.set(number, attempt)
    const told = { worker: worker ?? null, outcome: outcome ?? null, endedAt: endedAt ?? null, error: error ?? null }
    tx.attempts.update(attempt, { ...told, agentId, startedAt })
  }
  const attempts = [...byNumber.values()].sort((a, b) => a.number! - b.number!)
  const last = attempts.at(-1)
  if (!last) return

  const number = Math.max(thread.attempt, last.number!)
  const current = last.number === number && last.agentId === thread.childId ? last : undefined
  const hasResult = thread.inReview || thread.status === 'COMPLETED'
  const open = thread.status === 'ACTIVE' && !hasResult && !last.outcome && !last.endedAt ? current : undefined
  for (const [i, attempt] of attempts.entries()) {
    if (attempt === open) continue
    tx.attempts.update(attempt, {
      outcome: attempt.outcome ?? (attempt === current && hasResult ? 'COMPLETED' : 'STOPPED'),
      endedAt: attempt.endedAt ?? attempts[i + 1]?.startedAt ?? thread.completedAt ?? thread.updatedAt,
    })
  }
  tx.threads.update(thread, { attempt: number, lastAttempt: last.number, attemptId: open?.id ?? null })
}
