import type { ImportOptions, ImportReport, ImportSource } from '../import/import.js'
import { Actions } from './actions/actions.js'
import { Connection, type ConnectionOptions } from './connection/connection.js'
import type { Delegation } from './actions/delegation.js'
import { readExport, type ExportOptions } from './connection/export.js'
import { importFiles } from './connection/import.js'
import * as api from './generated/operations.js'
import { Host } from './host/host.js'
import type { Factory, HostOptions } from './host/options.js'
import { readThread } from './connection/reading.js'
import { followInbox } from './connection/streams.js'
import type { Abortable, Actor, Agent, Draft, Event, InboxItem, Repeatable, Thread } from './base/types.js'
import { Work } from './actions/work.js'
import { WorkflowRun, type WorkflowOptions } from './workflow-run.js'

/** One actor's way to a Parley server. */
export class Parley extends Actions {
  constructor(options: ConnectionOptions = {}) {
    super(new Connection(options))
  }

  get token(): string {
    return this.connection.token
  }

  async me({ signal }: Abortable = {}): Promise<Actor> {
    return (await this.request(api.MeDocument, {}, signal)).me
  }

  /** Serves this agent's threads, with one instance from `factory` for each. Resolves once it is listening. */
  host(factory: Factory, options: HostOptions = {}): Promise<Host> {
    return Host.start(this.connection, factory, options)
  }

  /** The agent's side of a thread, without a host. With `attempt`, its writes stop once the thread is restarted. */
  work(threadId: string, options: { attempt?: number } & Abortable = {}): Work {
    return new Work(this.connection, { ...options, threadId })
  }

  async startConversation(
    participants: string[],
    content: string,
    options: Omit<api.StartConversationInput, 'participants' | 'content' | 'idempotencyKey'> & Repeatable = {},
  ): Promise<Delegation<this>> {
    const { signal, idempotencyKey, ...rest } = options
    const input = this.keyed({ participants, content, ...rest }, idempotencyKey)
    const { startConversation } = await this.request(api.StartConversationDocument, { input }, signal)
    return this.follow(startConversation.thread.id, { signal })
  }

  /** Starts the saved workflow of that name, or else the `definition` that is given. */
  async startWorkflow(
    name: string,
    inputs: Record<string, string | number | boolean> = {},
    options: WorkflowOptions<this> = {},
  ): Promise<WorkflowRun<this>> {
    const { definition, run, idempotencyKey, ...handlers } = options
    const input = this.keyed({ name, inputs, definition, run }, idempotencyKey)
    const { startWorkflow } = await this.request(api.StartWorkflowDocument, { input }, options.signal)
    return new WorkflowRun(this, startWorkflow.run.key, handlers)
  }

  thread(id: string, { signal }: Abortable = {}): Promise<Thread> {
    return readThread(this.connection, id, signal)
  }

  /** Registers an agent, or updates it, and resolves to a client with its new token. */
  async registerAgent(agent: string | api.RegisterAgentInput, { signal }: Abortable = {}): Promise<Parley> {
    const input = typeof agent === 'string' ? { name: agent } : agent
    const { token } = (await this.request(api.RegisterAgentDocument, { input }, signal)).registerAgent
    return new Parley({ ...this.connection.options, url: this.connection.url, token })
  }

  async retireAgent(name: string, { signal }: Abortable = {}): Promise<void> {
    await this.request(api.RetireAgentDocument, { input: { name } }, signal)
  }

  /** Replaces what this agent publishes. */
  async setCapabilities(capabilities: api.CapabilityInput[], { signal }: Abortable = {}): Promise<Agent> {
    return (await this.request(api.SetCapabilitiesDocument, { input: { capabilities } }, signal)).setCapabilities.agent
  }

  /** All that this actor may see, after the cursor or from now. */
  async *events(options: api.EventFilter & { after?: string } & Abortable = {}): AsyncGenerator<Event, void> {
    const { signal, after: given, ...filter } = options
    // Without a cursor, a connection lost before the first event would leave a gap.
    const after = given ?? (await this.request(api.CursorDocument, {}, signal)).cursor
    const results = this.connection.follow(
      api.EventsDocument,
      { filter, after },
      { signal, cursorOf: ({ events }) => events.cursor },
    )
    for await (const { events } of results) yield events
  }

  /** The unacknowledged items, and then each new one. */
  inbox({ signal }: Abortable = {}): AsyncGenerator<InboxItem, void> {
    return followInbox(this.connection, signal)
  }

  async acknowledge(items: { id: string }[], { signal }: Abortable = {}): Promise<void> {
    await this.request(api.AcknowledgeDocument, { input: { ids: items.map(({ id }) => id) } }, signal)
  }

  /** The pieces of replies that are being written, until the thread closes. */
  async *drafts(threadId: string, { signal }: Abortable = {}): AsyncGenerator<Draft, void> {
    for await (const { drafts } of this.connection.follow(api.DraftsDocument, { threadId }, { signal })) yield drafts
  }

  /** The bytes of an export, as they are read. If it breaks off, this throws, and what came before is not whole. */
  export(options: ExportOptions = {}): AsyncGenerator<Uint8Array, void> {
    return readExport(this.connection, options)
  }

  /** Loads files of any format that Parley knows, as an admin. A bad record is skipped, and listed in the report. */
  import(sources: readonly ImportSource[], options: ImportOptions = {}): Promise<ImportReport> {
    return importFiles(this.connection, sources, options)
  }

  /** Ends every request and subscription. A program need not call this to exit. */
  close(): void {
    this.connection.close()
  }
}
