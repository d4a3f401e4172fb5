// Every amount is written twice: into the ledger, from which any total can be made, and into the running totals
// of its scopes, against which budgets are checked in the same commit.
import { hash } from 'node:crypto'
import { addUsage, NO_USAGE, type Usage } from '../../../protocol/usage.js'
import type { Actor, Thread } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { isMember } from '../../identity/lookup.js'
import { settingsOf } from '../../identity/settings.js'
import { shortfallOf, usageIn } from '../budgets/measure.js'
import { enforceBudgets, isIdle, reviewBudget } from '../budgets/pauses.js'
import { scopesOf, updateScope } from '../threads/scopes.js'

const QUARTER_HOUR_MS = 15 * 60_000

/** The time that the ledger gives to what is spent at this one. */
export function quarterOf(time: Date): Date {
  return new Date(Math.floor(time.getTime() / QUARTER_HOUR_MS) * QUARTER_HOUR_MS)
}

const BLANK = { ...NO_USAGE, version: 0 }

/** An entry's id begins with its name, which is the same in any workspace that it is imported into. */
export const ENTRY_NAME = /^use_[0-9a-f]{14}/

export function entryName(identity: unknown): string {
  return `use_${hash('sha256', JSON.stringify(identity), 'hex').slice(0, 14)}`
}

/** `ownerId` is its thread's, or else its consultation's. */
export function entryId(ownerId: string, name: string): string {
  return name + hash('sha256', ownerId + name, 'hex').slice(0, 8)
}

export interface Charge {
  /** The thread in which it was spent, or a consultation that is about none. */
  to: Thread | { consultationId: string }
  agent: Actor
  model: string | null
  /** It replaces the agent's earlier charge there that had the same key. */
  key?: string | null
  usage: Usage
}

export async function charge(tx: Tx, { to, agent, model, key, usage }: Charge): Promise<void> {
  const [thread, consultationId] = 'consultationId' in to ? [undefined, to.consultationId] : [to, null]
  const at = quarterOf(tx.now)
  const ownerId = thread?.id ?? consultationId!
  const id = entryId(ownerId, entryName([ownerId, agent.id, key ?? [model, at]]))
  const place = { runId: thread?.runId ?? null, threadId: thread?.id ?? null, consultationId }
  const entry =
    (await tx.usageEntries.get(id)) ??
    tx.usageEntries.insert({ id, workspaceId: tx.workspaceId, ...place, agentId: agent.id, model, at, ...BLANK })
  const replaced = key == null ? undefined : addUsage(NO_USAGE, entry)
  const changed = (total: Usage): Usage => addUsage(replaced ? addUsage(total, replaced, -1) : total, usage)
  tx.usageEntries.update(entry, { model, ...changed(entry), version: entry.version + 1 })
  tx.noteCharge(usage, replaced ?? NO_USAGE)
  if (!thread) return

  tx.threads.update(thread, { usage: JSON.stringify(changed(usageIn(thread.usage))) })
  const settings = settingsOf(tx.workspace)
  const scopes = await scopesOf(tx, thread)
  for (const scope of scopes) {
    const wasShort = shortfallOf(scope, settings)
    updateScope(tx, scope, { totalUsage: JSON.stringify(changed(usageIn(scope.totalUsage))) })
    if (wasShort && !shortfallOf(scope, settings)) await reviewBudget(tx, scope, agent)
  }
  if (!scopes.some(({ budget }) => budget)) return
  if (thread.status !== 'ACTIVE' && (await isIdle(tx, thread.runId))) return
  // One that was only consulted may not see the run.
  const inside = await isMember(tx, thread, agent.id)
  await enforceBudgets(tx, scopes, inside ? agent : await tx.actors.require(thread.childId ?? thread.parentId))
  // A job takes a pause to each thread under it. This one cannot wait, since its answer is what stops the next report.
  if (scopes.some(({ pause }) => pause)) tx.stale.add(thread.id)
}
