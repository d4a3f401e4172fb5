import { invalid, quote, Refusal } from '../../base/errors.js'
import { actorNamed, newActor } from '../../core/identity/directory.js'
import type { Maybe } from '../../core/input/checks.js'
import { runIdOf } from '../../core/input/run-id.js'
import { noteId } from '../../core/work/threads/notes.js'
import { newRun } from '../../core/work/threads/runs.js'
import type { Actor, ActorKind, Thread } from '../../store/models.js'
import type { Tx } from '../../store/tx.js'
import type { Checked } from './check.js'
import {
  attachmentId,
  copiesOf,
  derivedId,
  importedStepId,
  importedUsageId,
  ownIdOf,
  ownRunKey,
  type Source,
} from './identity.js'

export type Named = string | { name: string; kind: ActorKind }

export interface Loaded {
  status: 'LOADED' | 'PRESENT'
  id: string | null
  /** What a dry run's later calls may rely on, besides the id. */
  provides?: string[]
}

export const loaded = (id: string | null, provides?: string[]): Loaded => ({ status: 'LOADED', id, provides })
export const present = (id: string | null): Loaded => ({ status: 'PRESENT', id })

/** What a record belongs to is not stored. In a dry run, an earlier call might have stored it. */
export class Orphan extends Refusal {
  constructor(
    what: string,
    source: Source,
    readonly needs: string,
    readonly provides: string[],
  ) {
    const sourceId = typeof source === 'string' ? source : source.sourceId
    super('NOT_FOUND', `Its ${what} ${quote(sourceId)} is missing, or was skipped.`)
  }
}

const TABLES = { thr: 'threads', ask: 'asks', stg: 'stages' } as const

type Findable = keyof typeof TABLES
type RowOf<Kind extends Findable> = Awaited<ReturnType<Tx[(typeof TABLES)[Kind]]['get']>>

export interface Found<Row> {
  /** The id that it has here, or would get. */
  id: string
  row: Row
}

/** One batch on its way into a workspace: finds what its records name. */
export class ImportBatch {
  /** The actors made for the record in hand. */
  created: Actor[] = []
  /** The ids of the batch's messages and attachments that are stored. Their rows are too large to read for that. */
  readonly stored = new Set<string>()
  private readonly actors = new Map<string, Actor>()
  private readonly ids = new Map<string, Promise<string>>()

  constructor(readonly tx: Tx) {}

  /** Reads what the records will need in a few queries, however many they are. */
  async prepare(records: Checked[]): Promise<void> {
    const { tx } = this
    const names = new Set<string>()
    const reads: Promise<unknown>[] = []
    for (const record of records) {
      const fields = record as Partial<Record<string, unknown>>
      for (const key of ACTORS) if (fields[key]) names.add(nameOf(fields[key] as Named))
      if (record.record === 'thread') for (const named of record.participants ?? []) names.add(nameOf(named))
      if (record.record === 'actor') names.add(record.name)
      if (record.record === 'thread') reads.push(tx.runs.get(runIdOf(tx.workspaceId, record.run ?? ownRunKey(record))))
      if (record.record === 'thread') reads.push(this.idOf('thr', record))
      if (record.record === 'stage') reads.push(this.idOf('stg', record))
      if (record.record === 'question' || record.record === 'consultation') reads.push(this.idOf('ask', record))
      for (const [key, kind] of REFERENCES) if (fields[key]) reads.push(this.idOf(kind, fields[key] as Source))
    }
    await Promise.all([...reads, ...[...names].map((name) => actorNamed(tx, name))])
    await this.prepareMessages(records)
    await Promise.all(records.map((record) => this.prepareReport(record)))
  }

  private async prepareReport(record: Checked): Promise<unknown> {
    const { tx } = this
    if (record.record === 'note') return tx.notes.get(noteId(await this.idOf('thr', record.thread), record.sequence))
    if (record.record === 'step')
      return tx.steps.get(importedStepId(await this.idOf('thr', record.thread), record.sequence))
    if (record.record === 'usage') {
      const ownerId = await (record.thread ? this.idOf('thr', record.thread) : this.idOf('ask', record.consultation!))
      return tx.usageEntries.get(importedUsageId(ownerId, record))
    }
    const thread = record.record === 'thread' ? await this.find('thr', record) : undefined
    return thread && !thread.row && tx.threadsInside.get(thread.id)
  }

  private async prepareMessages(records: Checked[]): Promise<void> {
    const { tx } = this
    const wanted = {
      messages: [] as string[],
      attachments: [] as string[],
      own: [] as string[],
      asking: [] as string[],
    }
    for (const record of records) {
      if (record.record !== 'message' && record.record !== 'attachment' && record.record !== 'question') continue
      const thread = await this.find('thr', record.thread)
      if (!thread.row) continue
      const source = record.record === 'message' ? record : record.message
      const id = derivedId('msg', thread.id, source)
      const own = ownIdOf('msg', source)
      wanted.messages.push(id)
      if (own && !thread.row.importedAt) wanted.own.push(own)
      if (record.record === 'attachment') wanted.attachments.push(attachmentId(id, record.index))
      if (record.record === 'question') wanted.asking.push(id)
    }
    if (wanted.messages.length > 0) for (const id of await tx.existing('Message', wanted.messages)) this.stored.add(id)
    if (wanted.attachments.length > 0)
      for (const id of await tx.existing('Attachment', wanted.attachments)) this.stored.add(id)
    if (wanted.own.length > 0) {
      const query = { where: { id: { in: wanted.own } }, select: { id: true, workspaceId: true } }
      for (const { id, workspaceId } of await tx.read((db) => db.message.findMany(query)))
        if (workspaceId === tx.workspaceId) this.stored.add(id)
    }
    await Promise.all(wanted.asking.filter((id) => this.stored.has(id)).map((id) => tx.messages.get(id)))
  }

  /** The row that an earlier import made, or the original itself if it was exported from this workspace. */
  async find<Kind extends Findable>(kind: Kind, source: Source): Promise<Found<RowOf<Kind>>> {
    const id = await this.idOf(kind, source)
    return { id, row: await this.tx[TABLES[kind]].get(id) } as Found<RowOf<Kind>>
  }

  private idOf(kind: Findable, source: Source): Promise<string> {
    const key = typeof source === 'string' ? source : `${kind} ${source.createdAt.getTime()} ${source.sourceId}`
    let id = this.ids.get(key)
    if (!id) {
      const rows = this.tx[TABLES[kind]]
      const own = ownIdOf(kind, source)
      const derived = derivedId(kind, this.tx.workspaceId, source)
      id = Promise.all([own ? rows.get(own) : undefined, rows.get(derived)]).then(async ([original, imported]) => {
        // A stage that comes back from another workspace has the id that it got there.
        if (kind === 'stg' && own && !original && !imported)
          [original] = await this.tx.stages.find({ where: { id: copiesOf(own) } })
        return original?.id ?? derived
      })
      this.ids.set(key, id)
    }
    return id
  }

  /** For a link that rules follow from row to row. It leads only to something older, so no chain can be a ring. */
  async older(kind: Findable, source: Maybe<Source>, thanId: string): Promise<string | null> {
    const id = source ? (await this.find(kind, source)).id : null
    return id !== null && id < thanId ? id : null
  }

  /** The thread that a record belongs to. A deleted one takes nothing back. */
  async threadOf(source: Source): Promise<Found<Thread | undefined>> {
    const thread = await this.find('thr', source)
    if (thread.row?.deletedAt) throw invalid('The thread was deleted from this workspace, and stays deleted.')
    return thread
  }

  /** The id under which a thread has the message, if it does. */
  storedMessage(derived: string, source: Source): string | undefined {
    return [derived, ownIdOf('msg', source)].find((id) => id && this.stored.has(id))
  }

  /** The actor of that name, whatever its kind. A missing one is made, with no token and no rights over others. */
  async actorId(named: Named): Promise<string>
  async actorId(named: Maybe<Named>): Promise<string | null>
  async actorId(named: Maybe<Named>): Promise<string | null> {
    if (named == null) return null
    const { tx } = this
    const name = nameOf(named)
    const known = this.actors.get(name)
    // One that was made for a record which was then skipped has gone again.
    if (known && tx.actors.holds(known)) return known.id
    const role = typeof named !== 'string' && named.kind === 'PERSON' ? 'VIEWER' : null
    const actor = (await actorNamed(tx, name)) ?? this.addActor(newActor(tx.workspaceId, name, role, tx.now))
    this.actors.set(name, actor)
    return actor.id
  }

  addActor(actor: Actor): Actor {
    this.created.push(actor)
    return this.tx.actors.insert(actor)
  }

  /** A run is as old as its first work. */
  async runId(key: string, createdAt: Date): Promise<string> {
    const { tx } = this
    const id = runIdOf(tx.workspaceId, key)
    const run = await tx.runs.get(id)
    if (!run) tx.runs.insert(newRun(tx, key, createdAt))
    else if (createdAt < run.createdAt) tx.runs.update(run, { createdAt })
    return id
  }
}

const ACTORS = ['from', 'to', 'parent', 'child', 'owner', 'agent', 'actor']
const REFERENCES: [field: string, kind: Findable][] = [
  ['thread', 'thr'],
  ['outerThread', 'thr'],
  ['stage', 'stg'],
  ['follows', 'stg'],
  ['causedBy', 'ask'],
  ['consultation', 'ask'],
]

export function nameOf(named: Named): string {
  return typeof named === 'string' ? named : named.name
}

/** Only history takes more history. */
export function requireImported(thread: Thread): void {
  if (!thread.importedAt) throw invalid('Its thread is live in this workspace, and an import changes nothing live.')
}
