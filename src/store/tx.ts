import { randomMark } from '../base/ids.js'
import type { Usage } from '../protocol/usage.js'
import type { Batch, Change, Session } from './database.js'
import { DatabaseFault, WriteConflict } from './faults.js'
import type { Find } from './find.js'
import { LIVE } from './imported.js'
import { Meter } from './meter.js'
import type * as Model from './models.js'
import { Rows, type Lookup, type WorkingSet } from './rows.js'

export type NewEvent = Omit<Model.Event, 'workspaceId' | 'position' | 'mark' | 'at'>

/** Without the lock, fresh rows can contradict remembered ones, and a rule that reads until they agree would never end. */
const READS_A_CHECK = 8

/**
 * A workspace as its writer sees it. Commands read and change rows here, in
 * memory; a refused command is undone, and what remains is written in bulk. It lives from batch to batch
 * for as long as the workspace's revision shows that no other node has written.
 */
export class Tx implements WorkingSet {
  undo: (() => void)[] = []
  weight = 1
  /** How many it has decided. */
  batches = 0
  readonly meter: Meter = new Meter(this)
  /** One time for the whole batch. */
  now!: Date
  workspace!: Model.Workspace
  /** The attempt with whose token the running command was sent. */
  acting: Model.Attempt | undefined
  /** Who sent it. UNCONFIRMED is a person's token that a client found, and that anything may be using. */
  sender: 'SERVER' | 'AGENT' | 'PERSON' | 'UNCONFIRMED' = 'SERVER'
  /** What is wrong with the values that were checked against schemas for the running command. */
  checked: ReadonlyMap<string, string | null> | undefined
  /** The threads whose state the running command may have changed. */
  readonly stale = new Set<string>()
  /** The ids that this batch wakes. */
  readonly woken = new Set<string>()

  private session!: Session
  private reading = Promise.resolve()
  private reads = 0
  private mark = ''
  private events: Model.Event[] = []
  private purges: Change[] = []
  private charges: Batch['charges'] = []
  private accessChanged = false
  private readonly worked = new Map<string, unknown>()
  private readonly tables: Pick<Rows<never>, 'takeChanges'>[] = []

  readonly workspaces = this.rows<Model.Workspace>('Workspace')
  readonly actors = this.rows<Model.Actor>('Actor')
  readonly tokens = this.rows<Model.Token>('Token')
  readonly accounts = this.rows<Model.Account>('Account')
  readonly capabilities = this.rows<Model.Capability>('Capability')
  readonly runs = this.rows<Model.Run>('Run')
  readonly threads = this.rows<Model.Thread>('Thread')
  readonly attempts = this.rows<Model.Attempt>('Attempt')
  readonly workers = this.rows<Model.Worker>('Worker')
  readonly participants = this.rows<Model.Participant>('Participant')
  readonly asks = this.rows<Model.Ask>('Ask')
  readonly stages = this.rows<Model.Stage>('Stage')
  readonly items = this.rows<Model.InboxItem>('InboxItem')
  readonly webhooks = this.rows<Model.Webhook>('Webhook')
  readonly workflows = this.rows<Model.Workflow>('Workflow')
  readonly usageEntries = this.rows<Model.UsageEntry>('UsageEntry')
  readonly steps = this.rows<Model.Step>('Step', false)
  readonly notes = this.rows<Model.Note>('Note', false)
  readonly messages = this.rows<Model.Message>('Message', false)
  readonly attachments = this.rows<Model.Attachment>('Attachment', false)
  readonly attachmentBodies = this.rows<Model.AttachmentBody>('AttachmentBody', false)
  readonly consultations = this.rows<Model.Consultation>('Consultation', false)
  readonly jobs = this.rows<Model.Job>('Job', false)
  readonly receipts = this.rows<Model.Receipt>('Receipt', false)

  readonly actorsNamed: Lookup<Model.Actor>
  readonly capabilitiesNamed: Lookup<Model.Capability>
  readonly activeActorsIn = this.actors.lookup('workspaceId', { retiredAt: null })
  readonly activePeopleIn = this.actors.lookup('workspaceId', { kind: 'PERSON', retiredAt: null })
  readonly activeAgentsRegisteredBy = this.actors.lookup('registrarId', { retiredAt: null })
  readonly liveTokensOf = this.tokens.lookup('actorId', { revokedAt: null })
  readonly accountsIn = this.accounts.lookup('workspaceId')
  readonly accountsOf = this.accounts.lookup('personId')
  readonly capabilitiesOf = this.capabilities.lookup('agentId')
  readonly participantsOf = this.participants.lookup('threadId')
  readonly threadsInside = this.threads.lookup('outerThreadId')
  readonly activeThreadsInside = this.threads.lookup('outerThreadId', { status: 'ACTIVE' })
  readonly activeThreadsInsideBy = this.threads.lookup(['outerThreadId', 'parentId'], { status: 'ACTIVE' })
  readonly activeThreadsOfRun = this.threads.lookup('runId', { status: 'ACTIVE', ...LIVE })
  readonly activeThreadsOfStage = this.threads.lookup('stageId', { status: 'ACTIVE' })
  /** Only a conversation has a limit on turns. */
  readonly liveTasksOfParent = this.threads.lookup('parentId', { status: 'ACTIVE', maxAgentTurns: null, ...LIVE })
  readonly liveThreadsOfChild = this.threads.lookup('childId', { status: 'ACTIVE', ...LIVE })
  readonly liveReviewsBy = this.threads.lookup('waitingOnId', { inReview: true, ...LIVE })
  readonly attemptsAt = this.attempts.lookup('subjectId')
  readonly attemptsHeldBy = this.attempts.lookup('workerId')
  readonly openAttemptsOf = this.attempts.lookup('agentId', { endedAt: null })
  readonly workersOf = this.workers.lookup('agentId', { leaving: false })
  readonly openAsksOn = this.asks.lookup('threadId', { resolvedAt: null })
  readonly answeredConsultationsOn = this.asks.lookup('threadId', {
    messageId: null,
    purpose: null,
    status: 'ANSWERED',
  })
  /** Not those that the server made in its name, which outlast it. */
  readonly liveAsksFrom = this.asks.lookup('fromId', { resolvedAt: null, purpose: null, ...LIVE })
  readonly liveAsksTo = this.asks.lookup('toId', { resolvedAt: null, ...LIVE })
  readonly liveAsksCausedBy = this.asks.lookup('causedById', { resolvedAt: null, ...LIVE })
  readonly edgesFrom = this.asks.lookup('fromId', { resolvedAt: null, isEdge: true })
  readonly openStagesInside = this.stages.lookup('outerThreadId', { finishedAt: null })
  readonly openStagesInsideBy = this.stages.lookup(['outerThreadId', 'ownerId'], { finishedAt: null })
  readonly liveStagesOfRun = this.stages.lookup('runId', { finishedAt: null, ...LIVE })
  readonly liveStagesOwnedBy = this.stages.lookup('ownerId', { finishedAt: null, ...LIVE })
  readonly pendingStagesAfter = this.stages.lookup('followsStageId', { status: 'PENDING' })
  readonly openItemsOf = this.items.lookup('actorId', { acknowledgedAt: null })
  readonly openItemsFor = this.items.lookup(['threadId', 'actorId'], { acknowledgedAt: null })
  readonly openTaskItemsIn = this.items.lookup('threadId', { acknowledgedAt: null, reason: 'DELEGATION' })
  readonly openReviewItemsIn = this.items.lookup('threadId', { acknowledgedAt: null, reason: 'REVIEW' })
  readonly openItemsAbout = this.items.lookup('subjectId', { acknowledgedAt: null })
  readonly inboxWebhooksOf = this.webhooks.lookup('actorId')
  readonly webhooksIn = this.webhooks.lookup('workspaceId')

  constructor(
    readonly workspaceId: string,
    /** When an agent last called, which this node may know better than the agent's row does. */
    readonly lastSeen: (actor: Model.Actor) => Date | null,
  ) {
    this.actorsNamed = this.actors.lookup('nameKey', { workspaceId })
    this.capabilitiesNamed = this.capabilities.lookup('nameKey', { workspaceId })
    const markStale = (id: string | null): unknown => id && this.stale.add(id)
    this.threads.watch(
      ['status', 'childId', 'inReview', 'review', 'attemptId', 'notBefore', 'importedAt'],
      ({ id, outerThreadId }) => {
        markStale(id)
        markStale(outerThreadId)
      },
    )
    this.asks.watch(['resolvedAt', 'toId'], ({ threadId }) => markStale(threadId))
    this.stages.watch(['finishedAt'], ({ outerThreadId }) => markStale(outerThreadId))
  }

  async begin(session: Session, now: Date): Promise<void> {
    this.session = session
    this.now = now
    this.reads = 0
    this.mark = randomMark()
    this.workspace = await this.workspaces.require(this.workspaceId)
  }

  /** How many changes the running command has made: a measure of what it costs. */
  get changeCount(): number {
    return this.undo.length
  }

  /** Works something out once in the running command. */
  once<T>(key: string, make: () => T): T {
    if (!this.worked.has(key)) this.worked.set(key, make())
    return this.worked.get(key) as T
  }

  /** The position that the next event will get. */
  get nextPosition(): bigint {
    return this.workspace.position + BigInt(this.events.length + 1)
  }

  /** What the workspace's history counts for, with this batch's changes. */
  get storedBytes(): number {
    return this.workspace.storedBytes + this.meter.total
  }

  /** Gives back all that a thread counts for. The caller purges its rows. */
  release(thread: Model.Thread): void {
    this.meter.add(thread.id, -thread.storedBytes - (this.meter.byThread.get(thread.id) ?? 0))
  }

  append(event: NewEvent): Model.Event {
    const row = { workspaceId: this.workspaceId, position: this.nextPosition, mark: this.mark, at: this.now, ...event }
    this.events.push(row)
    this.undo.push(() => this.events.pop())
    return row
  }

  /** Deletes rows without reading or counting them. Only for a command that is submitted `alone`. */
  purge(table: Model.Table, column: string, values: string[]): void {
    if (values.length === 0) return
    this.purges.push({ kind: 'delete', table, column, values })
    this.undo.push(() => this.purges.pop())
  }

  /** The same for events, which have no id. */
  purgeEvents(positions: bigint[]): void {
    if (positions.length === 0) return
    this.purges.push({ kind: 'prune', table: 'Event', workspaceId: this.workspaceId, positions: positions.map(Number) })
    this.undo.push(() => this.purges.pop())
  }

  /** For the node's metrics, once this commits. */
  noteCharge(added: Usage, replaced: Usage): void {
    this.charges.push({ added, replaced })
    this.undo.push(() => this.charges.pop())
  }

  /** Has every node forget what it knows of tokens and roles, once this commits. */
  noteAccessChange(): void {
    this.accessChanged = true
  }

  /** Has those who wait for news of an agent, worker or attempt look again, on every node, once this commits. */
  wake(id: string): void {
    this.woken.add(id)
  }

  /** Reads committed rows directly, without this batch's changes. */
  read<T>(query: (prisma: Model.Reader) => Promise<T>): Promise<T> {
    // One at a time. Prisma batches a transaction's concurrent queries, and answers those behind a failure with undefined.
    const result = this.reading.then(async () => {
      if (++this.reads % READS_A_CHECK === 0 && !(await this.isCurrent())) throw new WriteConflict()
      return query(this.session.prisma)
    })
    this.reading = result.then(() => {})
    this.reading.catch(() => {})
    return result.catch((error: unknown) => Promise.reject(new DatabaseFault(error)))
  }

  /** Whether no other node has written since what is remembered here was read. */
  async isCurrent(): Promise<boolean> {
    if (this.session.locked) return true
    const [stored] = await this.session.find('Workspace', {
      where: { id: this.workspaceId },
      select: { revision: true },
    })
    return stored?.revision === this.workspace.revision
  }

  /** Those of the ids that are in the table. */
  async existing(table: Exclude<Model.Table, 'Event'>, ids: string[]): Promise<string[]> {
    const rows = await this.find(table, { where: { id: { in: ids } }, select: { id: true } })
    return rows.map(({ id }) => id)
  }

  /** Committed rows, without this batch's changes. */
  readonly find: Find = (table, query) => this.read(() => this.session.find(table, query))

  /** Runs one command. If it throws, nothing of it remains. */
  async run<T>(command: (tx: Tx) => Promise<T>, updateState: (tx: Tx, threadId: string) => Promise<void>): Promise<T> {
    this.undo = []
    this.acting = undefined
    this.checked = undefined
    this.sender = 'SERVER'
    this.stale.clear()
    this.worked.clear()
    try {
      const result = await command(this)
      for (const threadId of this.stale) await updateState(this, threadId)
      for (let id; (id = this.meter.touched.pop());) if (!this.threads.peek(id)) await this.threads.get(id)
      return result
    } catch (error) {
      for (const step of this.undo.reverse()) step()
      throw error
    }
  }

  /** False after a purge, whose rows may still be remembered. */
  reusable = true

  finish(): Batch {
    const { events, purges, charges, accessChanged, mark } = this
    const basis = this.workspace.revision
    this.saveCounts()
    const others = this.tables.filter((rows) => rows !== this.workspaces)
    const changes = [...others.flatMap((rows) => rows.takeChanges()), ...purges]
    if (events[0]) {
      changes.push({ kind: 'insert', table: 'Event', columns: Object.keys(events[0]), rows: events })
      this.workspaces.update(this.workspace, { position: this.nextPosition - 1n, mark })
    }
    if (changes.length > 0 || this.workspaces.unsaved().length > 0)
      this.workspaces.update(this.workspace, { revision: mark })
    changes.push(...this.workspaces.takeChanges())
    this.reusable = purges.length === 0
    this.events = []
    this.purges = []
    this.charges = []
    this.undo = []
    this.accessChanged = false
    this.batches++
    const woken = [...this.woken]
    this.woken.clear()
    return { basis, revision: mark, changes, events, accessChanged, woken, charges }
  }

  private saveCounts(): void {
    for (const [id, bytes] of this.meter.byThread) {
      const thread = this.threads.peek(id)
      if (thread) this.threads.update(thread, { storedBytes: thread.storedBytes + bytes })
    }
    this.workspaces.update(this.workspace, { storedBytes: this.storedBytes })
    this.meter.reset()
  }

  private rows<T extends { id: string }>(table: Model.Table, keep = true): Rows<T> {
    const rows = new Rows<T>(this, table, keep)
    this.tables.push(rows)
    return rows
  }
}
