import { Refusal } from '../../base/errors.js'
import { announceAgent } from '../../core/identity/directory.js'
import { requireAdmin } from '../../core/identity/roles.js'
import type { Schemas } from '../../core/identity/schema-checker.js'
import { checkList, type Maybe } from '../../core/input/checks.js'
import type { Limits } from '../../core/input/limits.js'
import { operation, type WriteCall } from '../../core/operations/operation.js'
import type { Actor } from '../../store/models.js'
import type { Tx } from '../../store/tx.js'
import type { Checked } from './check.js'
import { loadConsultation, loadQuestion } from './load-asks.js'
import { loadAttachment, loadMessage } from './load-messages.js'
import { loadNote } from './load-notes.js'
import { loadActor, loadCapability, loadSettings } from './load-registry.js'
import { loadStep, loadUsage } from './load-reports.js'
import { loadStage, loadThread } from './load-threads.js'
import { ImportBatch, Orphan, present, type Loaded } from './import-batch.js'

export interface ImportInput {
  records: NonNullable<unknown>[]
  dryRun?: Maybe<boolean>
}

export interface Outcome {
  index: number
  status: 'LOADED' | 'PRESENT' | 'SKIPPED'
  reason: string | null
  id: string | null
  createdActors: string[]
  provides: string[]
  needs: string | null
}

/** The batch is one transaction, and live writes take their turn between batches. */
export function importRecords(
  call: WriteCall & Schemas,
  { records, dryRun }: ImportInput,
): Promise<{ outcomes: Outcome[] }> {
  // The records go round the operation's own cleaning, which would refuse them all for the sake of one.
  return operation<object, { outcomes: Outcome[] }>('importRecords', async (_input, { caller }) => {
    const authorize = (actor: Pick<Actor, 'role'>): void => requireAdmin(actor, 'import records')
    authorize(caller)
    const { checkRecords } = await import('./check.js')
    const { checked, size } = await checkRecords(call, checkList(call.limits, 'records', records))
    return {
      size,
      // Whether a message is stored is read from the database directly, which must therefore be up to date.
      alone: true,
      async run(tx, me) {
        authorize(me)
        const start = tx.undo.length
        const outcomes = await loadAll(tx, me, checked, call.limits, dryRun ?? false)
        if (dryRun) undoTo(tx, start)
        return { outcomes }
      },
    }
  })(call, {})
}

function undoTo(tx: Tx, length: number): void {
  for (const step of tx.undo.splice(length).reverse()) step()
}

async function loadAll(
  tx: Tx,
  me: Actor,
  records: (Checked | Refusal)[],
  limits: Limits,
  dryRun: boolean,
): Promise<Outcome[]> {
  const batch = new ImportBatch(tx)
  await batch.prepare(records.filter((record): record is Checked => !(record instanceof Refusal)))
  const changed = new Set<Actor>()
  const outcomes: Outcome[] = []
  for (const [index, record] of records.entries()) {
    const start = tx.undo.length
    const outcome: Outcome = {
      index,
      status: 'SKIPPED',
      reason: null,
      id: null,
      createdActors: [],
      provides: [],
      needs: null,
    }
    const note = (provides: string[]): void => {
      outcome.createdActors = batch.created.map(({ name }) => name)
      if (dryRun) outcome.provides = [...provides, ...batch.created.map(({ nameKey }) => `actor ${nameKey}`)]
    }
    batch.created = []
    try {
      if (record instanceof Refusal) throw record
      const { status, id, provides = [] } = await load(batch, record, limits, (agent) => changed.add(agent))
      Object.assign(outcome, { status, id })
      // Actors and capabilities are known by name, and get new ids each time.
      const named = record.record === 'actor' || record.record === 'capability'
      if (status === 'LOADED') note(named || id === null ? provides : [id, ...provides])
    } catch (error) {
      if (!(error instanceof Refusal) || error.code === 'STORAGE_FULL') throw error
      undoTo(tx, start)
      outcome.reason = error.message
      if (dryRun && error instanceof Orphan) {
        outcome.needs = error.needs
        note(error.provides)
      }
    }
    outcomes.push(outcome)
  }
  // What a working agent can do is no history, and those who follow the registry have to hear of it.
  for (const agent of changed)
    if ((await tx.liveTokensOf.get(agent.id)).length > 0) await announceAgent(tx, 'CAPABILITIES_CHANGED', agent, me)
  return outcomes
}

function load(
  batch: ImportBatch,
  record: Checked,
  limits: Limits,
  onCapability: (agent: Actor) => void,
): Loaded | Promise<Loaded> {
  switch (record.record) {
    case 'header':
    case 'end':
      return present(null)
    case 'settings':
      return loadSettings(batch, record)
    case 'actor':
      return loadActor(batch, record)
    case 'capability':
      return loadCapability(batch, record, limits, onCapability)
    case 'stage':
      return loadStage(batch, record)
    case 'thread':
      return loadThread(batch, record)
    case 'message':
      return loadMessage(batch, record)
    case 'attachment':
      return loadAttachment(batch, record)
    case 'question':
      return loadQuestion(batch, record)
    case 'consultation':
      return loadConsultation(batch, record)
    case 'note':
      return loadNote(batch, record)
    case 'step':
      return loadStep(batch, record)
    case 'usage':
      return loadUsage(batch, record)
  }
}
