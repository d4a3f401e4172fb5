// One process of an agent, and the connection to it over its standard streams.
import { createRequire } from 'node:module'
import { Readable, Writable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import * as acp from '@agentclientprotocol/sdk/unstable'
import { unlessAborted } from '../../client/base/signals.js'
import { describe } from '../../client/host/options.js'
import { inert } from '../../protocol/inert.js'
import { faultOf, startProgram, type Launch, type RunningProgram } from '../process.js'

export interface Listener {
  update(update: acp.SessionUpdate): void
  permission(request: acp.RequestPermissionRequest, signal: AbortSignal): Promise<acp.RequestPermissionOutcome>
}

const { version } = createRequire(import.meta.url)('parley-hub/package.json') as { version: string }
const TAIL_LENGTH = 4000
const SET_UP_SECONDS = 60
/** How long a process whose output has closed gets to end by itself, so that its exit code can be told. */
const ENDING_MS = 2000

export class Link {
  readonly agent: acp.ClientContext
  readonly program: RunningProgram
  /** Until it is set, what the agent says is dropped, as when it replays a session that it has loaded. */
  listener: Listener | undefined
  /** The end of its standard error, and of its notices. */
  errors = ''
  private readonly connection: acp.ClientConnection
  private readonly name: string
  /** Its standard output until it has shown that it speaks the protocol. */
  private greeting: string | undefined = ''

  constructor(launch: Launch) {
    this.name = launch.words[0] ?? ''
    const { stdin, stdout, stderr } = (this.program = startProgram(launch))
    stderr.setEncoding('utf8').on('data', (text: string) => this.note(text))
    const output = Readable.toWeb(stdout) as ReadableStream<Uint8Array>
    stdout.on('data', (chunk: Buffer) => {
      if (this.greeting !== undefined && this.greeting.length < TAIL_LENGTH) this.greeting += chunk.toString()
    })
    this.connection = acp
      .client({ name: 'parley' })
      .onNotification('session/update', ({ params: { update } }) => {
        if (update.sessionUpdate === 'notice') this.note(`${update.title} ${update.description ?? ''}\n`)
        else this.listener?.update(update)
      })
      .onRequest('session/request_permission', async ({ params, signal }) => ({
        outcome: (await this.listener?.permission(params, signal)) ?? { outcome: 'cancelled' },
      }))
      .connect(acp.ndJsonStream(Writable.toWeb(stdin), output))
    this.agent = this.connection.agent
    void this.program.ended.then(() => this.connection.close())
  }

  get closed(): boolean {
    return this.connection.signal.aborted
  }

  async initialize(signal: AbortSignal): Promise<acp.InitializeResponse> {
    const hello = await this.setUp(
      this.agent.request('initialize', {
        protocolVersion: acp.PROTOCOL_VERSION,
        clientInfo: { name: 'parley', version },
        // Without notices, Codex would put its warnings into its reply.
        clientCapabilities: { session: { notices: {} } },
      }),
      signal,
    )
    if (hello?.protocolVersion !== acp.PROTOCOL_VERSION)
      throw new Error(`It does not speak version ${acp.PROTOCOL_VERSION} of the protocol.`)
    this.greeting = undefined
    return hello
  }

  /** For a request that involves no model, and so has no reason to take long. */
  async setUp<T>(request: Promise<T>, signal: AbortSignal): Promise<T> {
    let timer: NodeJS.Timeout | undefined
    const late = new Promise<never>((_resolve, reject) => {
      timer = setTimeout(reject, SET_UP_SECONDS * 1000, new Error(`It gave no answer in ${SET_UP_SECONDS} seconds.`))
    })
    return unlessAborted(Promise.race([request, late]), signal).finally(() => clearTimeout(timer))
  }

  /** Why a request failed, with what the agent wrote that may explain it. */
  async explain(error: unknown): Promise<{ fault: string; details: string }> {
    const ending =
      this.closed && (await Promise.race([this.program.ended, sleep(ENDING_MS, undefined, { ref: false })]))
    const fault = ending ? faultOf(this.name, ending) : `${this.name} failed: ${describe(error)}`
    const details = [
      this.greeting !== undefined && 'It never began to speak the Agent Client Protocol, so check its command.',
      this.greeting?.trim() && `Its standard output began:\n${this.greeting.slice(0, TAIL_LENGTH).trim()}`,
      error instanceof acp.RequestError && error.data != null && JSON.stringify(error.data).slice(0, TAIL_LENGTH),
      this.errors.trim(),
    ]
    return { fault, details: inert(details.filter(Boolean).join('\n\n')) }
  }

  /** Resolves when the agent and all that it started have ended. */
  async end(): Promise<void> {
    this.listener = undefined
    await this.program.stop()
  }

  private note(text: string): void {
    this.errors = (this.errors + text).slice(-TAIL_LENGTH)
  }
}
