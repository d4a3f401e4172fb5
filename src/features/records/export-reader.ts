// What an export holds, as records in an order in which they import again.
import {
  visibleAsks,
  visibleRuns,
  visibleStages,
  visibleThreads,
  visibleUsage,
} from '../../core/identity/visibility.js'
import type { Consultant } from '../../core/identity/workspaces.js'
import { listOf } from '../../core/input/text.js'
import type { Caller } from '../../core/operations/caller.js'
import { rulesOf } from '../../core/work/attempts/rules.js'
import { needsOf } from '../../core/work/templates/scope.js'
import type { ParleyRecord, Reference } from '../../protocol/records.js'
import type { Ask, Attempt, Prisma, Run, Thread, UsageEntry } from '../../store/models.js'
import * as describe from './describe.js'
import { referenceTo } from './identity.js'
import { idsOf, messagesOf, notesOf, pagesOf, stepsOf, type MessageWithParts, type Store } from './pages.js'

type Records = AsyncGenerator<ParleyRecord>
type Ids = (string | null)[]

export interface Selection {
  stages: Prisma.StageWhereInput
  threads: Prisma.ThreadWhereInput
  consultations: Prisma.AskWhereInput
}

const IDS_A_QUERY = 500

function* inQueries(ids: Ids): Generator<{ in: string[] }> {
  const distinct = [...new Set(ids)].filter((id) => id !== null)
  for (let i = 0; i < distinct.length; i += IDS_A_QUERY) yield { in: distinct.slice(i, i + IDS_A_QUERY) }
}

/** Reads one export. It remembers the actors that it has introduced, and nothing else. */
export class ExportReader {
  private readonly names = new Map<string, string>()

  /** Unless `whole`, attachments come with no bytes, and steps and usage are left out. */
  constructor(
    private readonly store: Store,
    private readonly reader: Caller,
    private readonly whole = true,
  ) {}

  /** Every actor, with the capabilities and settings. */
  async *registry(): Records {
    const { store } = this
    const { workspaceId } = this.reader
    // In this order, a registrar comes before those that it registered.
    for (const kind of ['PERSON', 'AGENT']) {
      for await (const actors of await pagesOf(store, 'Actor', store.reader.actor, { workspaceId, kind })) {
        for (const actor of actors) {
          this.names.set(actor.id, actor.name)
          yield describe.actorRecord(actor, this.names.get(actor.registrarId ?? ''))
        }
      }
    }
    const links = await this.links({})
    for await (const page of await pagesOf(store, 'Capability', store.reader.capability, { workspaceId })) {
      yield* this.introduce(page.map(({ agentId }) => agentId))
      for (const capability of page) yield describe.capabilityRecord(capability, links)
    }
    const workspace = await store.reader.workspace.findUniqueOrThrow({ where: { id: workspaceId } })
    const consultants = listOf<Consultant>(workspace.consultants).map(({ agentId }) => agentId)
    yield* this.introduce([workspace.dispatcherId, ...consultants])
    const settings = describe.settingsRecord(workspace, links)
    if (settings) yield settings
  }

  async *work(selection: Selection): Records {
    const { store, reader } = this
    const { ask, thread, stage } = store.reader
    // Each is bounded before what it refers to, which is therefore within bounds too.
    const consultations = await pagesOf(store, 'Ask', ask, {
      AND: [visibleAsks(reader), selection.consultations, { messageId: null }],
    })
    const threads = await pagesOf(store, 'Thread', thread, { AND: [visibleThreads(reader), selection.threads] })
    const stages = await pagesOf(store, 'Stage', stage, { AND: [visibleStages(reader), selection.stages] })

    for await (const page of stages) {
      yield* this.introduce(page.map(({ ownerId }) => ownerId))
      const links = await this.links({
        runs: page.map(({ runId }) => runId),
        threads: page.map(({ outerThreadId }) => outerThreadId),
        stages: page.flatMap((one) => [...needsOf(one), one.replacedById]),
      })
      for (const one of page) yield describe.stageRecord(one, links)
    }
    for await (const page of threads) yield* this.threads(page)
    for await (const page of consultations) yield* this.consultations(page)
  }

  private async *threads(page: Thread[]): Records {
    const tied = await this.store.reader.participant.findMany({
      where: { threadId: { in: idsOf(page) } },
      orderBy: { id: 'asc' },
    })
    const attempts = await this.store.reader.attempt.findMany({
      where: { subjectId: { in: idsOf(page) }, number: { not: null } },
      orderBy: { number: 'asc' },
    })
    yield* this.introduce([
      ...page.flatMap((one) => [one.parentId, one.childId, ...(rulesOf(one).reviewerIds ?? [])]),
      ...tied.map((one) => one.actorId),
      ...attempts.map((one) => one.agentId),
    ])
    const links = await this.links({
      runs: page.map(({ runId }) => runId),
      threads: page.map(({ outerThreadId }) => outerThreadId),
      stages: page.map(({ stageId }) => stageId),
    })
    const usage = yield* this.usageIn(
      'threadId',
      page.filter((one) => one.usage !== null),
    )
    const messages = messagesOf(this.store, page)
    let next = await messages.next()
    for (const thread of page) {
      const own = tied.filter(({ threadId }) => threadId === thread.id)
      yield describe.threadRecord(thread, own, attemptsAsOfThread(attempts, thread), links)
      const reference = referenceTo('thr', thread)
      const saidUpTo = async function* (this: ExportReader, sequence: number): Records {
        for (; !next.done && isWithin(next.value, thread, sequence); next = await messages.next())
          yield* this.said(thread, reference, next.value, links)
      }.bind(this)
      for await (const note of notesOf(this.store, thread)) {
        yield* saidUpTo(note.afterMessage)
        yield* this.introduce([note.actorId])
        yield describe.noteRecord(note, reference, links)
      }
      yield* saidUpTo(Infinity)
      for await (const step of this.whole ? stepsOf(this.store, thread) : []) {
        if (!this.names.has(step.agentId)) yield* this.introduce([step.agentId])
        yield describe.stepRecord(step, reference, links)
      }
      for (const entry of usage.get(thread.id) ?? []) yield describe.usageRecord(entry, { thread: reference }, links)
    }
  }

  /** Introduces those who have spent something in the threads or consultations, and returns the entries of each. */
  private async *usageIn(
    column: 'threadId' | 'consultationId',
    owners: { id: string }[],
  ): AsyncGenerator<ParleyRecord, Map<string | null, UsageEntry[]>> {
    const byOwner = new Map<string | null, UsageEntry[]>(owners.map(({ id }) => [id, []]))
    if (!this.whole || owners.length === 0) return byOwner
    // The workspace is left out, or SQLite would go through all of its entries. The owners are in it.
    const where = { ...visibleUsage(this.reader), workspaceId: undefined, [column]: { in: idsOf(owners) } }
    const entries = await this.store.reader.usageEntry.findMany({ where, orderBy: [{ at: 'asc' }, { id: 'asc' }] })
    for (const entry of entries) byOwner.get(entry[column])!.push(entry)
    yield* this.introduce(entries.map(({ agentId }) => agentId))
    return byOwner
  }

  private async *said(row: Thread, thread: Reference, said: MessageWithParts, links: describe.Links): Records {
    const { fromId, toId, id } = said.message
    const message = referenceTo('msg', said.message)
    if (!this.names.has(fromId) || (toId && !this.names.has(toId))) yield* this.introduce([fromId, toId])
    yield describe.messageRecord(said.message, thread, said.ask, links)
    for (const [index, { id: attachmentId, name, contentType }] of said.attachments.entries()) {
      const where = { id: attachmentId }
      const data = this.whole ? (await this.store.reader.attachmentBody.findUnique({ where }))?.data : new Uint8Array()
      if (!data) continue
      const base64 = Buffer.from(data.buffer, data.byteOffset, data.length).toString('base64')
      yield { record: 'attachment', thread, message, index, name, contentType, base64 }
    }
    if (said.ask?.messageId !== id) return
    const ask = askAsOfThread(said.ask, row)
    yield* this.introduce([ask.fromId, ask.toId, ask.answeredById])
    const cause = ask.causedById ? await this.links({ asks: [ask.causedById] }) : links
    yield { record: 'question', ...describe.askFields(ask, cause), thread, message }
  }

  private async *consultations(page: Ask[]): Records {
    const rest = await this.store.reader.consultation.findMany({ where: { id: { in: idsOf(page) } } })
    yield* this.introduce(page.flatMap(({ fromId, toId, answeredById }) => [fromId, toId, answeredById]))
    const links = await this.links({
      runs: page.map(({ runId }) => runId),
      threads: page.map(({ threadId }) => threadId),
      asks: page.map(({ causedById }) => causedById),
    })
    const usage = yield* this.usageIn('consultationId', page)
    for (const ask of page) {
      const consultation = rest.find(({ id }) => id === ask.id)
      if (!consultation) continue
      yield describe.consultationRecord(ask, consultation, links)
      for (const entry of usage.get(ask.id) ?? [])
        yield describe.usageRecord(entry, { consultation: referenceTo('ask', ask) }, links)
    }
  }

  /** The records of those among the actors who have not been mentioned yet. */
  private async *introduce(ids: Ids): Records {
    for (const id of inQueries(ids.filter((one) => one !== null && !this.names.has(one)))) {
      for await (const actors of await pagesOf(this.store, 'Actor', this.store.reader.actor, { id })) {
        for (const actor of actors) {
          this.names.set(actor.id, actor.name)
          yield describe.actorRecord(actor, undefined)
        }
      }
    }
  }

  private async links(wanted: Partial<Record<'runs' | 'threads' | 'stages' | 'asks', Ids>>): Promise<describe.Links> {
    const { reader } = this
    const db = this.store.reader
    const runs = new Map<string | null, Run>()
    const references = new Map<string | null, Reference>()
    const select = { id: true, sourceId: true, createdAt: true }
    for (const id of inQueries(wanted.runs ?? []))
      for (const run of await db.run.findMany({ where: { id, ...visibleRuns(reader) } })) runs.set(run.id, run)
    for (const id of inQueries(wanted.threads ?? []))
      for (const row of await db.thread.findMany({ where: { id, ...visibleThreads(reader) }, select }))
        references.set(row.id, referenceTo('thr', row))
    for (const id of inQueries(wanted.asks ?? []))
      for (const row of await db.ask.findMany({ where: { id, ...visibleAsks(reader) }, select }))
        references.set(row.id, referenceTo('ask', row))
    for (const id of inQueries(wanted.stages ?? []))
      for (const row of await db.stage.findMany({ where: { id, ...visibleStages(reader) }, select: { id: true } }))
        references.set(row.id, row.id)
    return { name: (id) => this.names.get(id)!, run: (id) => runs.get(id), reference: (id) => references.get(id) }
  }
}

function isWithin({ message }: MessageWithParts, thread: Thread, sequence: number): boolean {
  return message.threadId === thread.id && message.sequence <= sequence
}

/** A question is read after its thread. If it has been resolved in between, the message that did so is not exported. */
function askAsOfThread(ask: Ask, thread: Thread): Ask {
  if (thread.status !== 'ACTIVE' || ask.importedAt || !ask.resolvedAt || ask.resolvedAt <= thread.updatedAt) return ask
  const open = { answer: null, decision: null, answeredById: null, confidence: null, sources: '[]', resolvedAt: null }
  return { ...ask, ...open, status: ask.escalatedAt ? 'ESCALATED' : 'OPEN' }
}

/** Attempts are read after their thread, and may have begun or ended since. */
function attemptsAsOfThread(attempts: Attempt[], thread: Thread): Attempt[] {
  return attempts
    .filter(({ subjectId, number }) => subjectId === thread.id && number! <= (thread.lastAttempt ?? 0))
    .map((one) => (one.id === thread.attemptId ? { ...one, endedAt: null, outcome: null, error: null } : one))
}
