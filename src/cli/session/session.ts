// What every command that talks to a server shares.
import { Command, Option } from 'commander'
import type { Scope } from '../../client/actions/actions.js'
import type { Document } from '../../client/connection/connection.js'
import { hasCode, ParleyError } from '../../client/base/errors.js'
import { Parley } from '../../client/parley.js'
import {
  addConnectionFlags,
  findCredentials,
  shownToken,
  type ConnectionFlags,
  type Credentials,
} from './credentials.js'
import { EXIT, Exit, usage } from '../terminal/exit.js'
import { examples } from './flags.js'
import { subcommandOf } from './help.js'
import type { Io } from '../terminal/io.js'
import { Output, styled } from '../terminal/output.js'
import { oneLine } from '../terminal/text.js'

export interface ClientFlags extends ConnectionFlags {
  json?: boolean
}

export class Session {
  readonly out: Output
  readonly err: Output
  readonly credentials: Credentials
  readonly parley: Parley
  readonly signal: AbortSignal
  readonly json: boolean
  private lost = false

  constructor(
    readonly io: Io,
    flags: ClientFlags,
  ) {
    this.out = new Output(io.stdout, io.env)
    this.err = new Output(io.stderr, io.env)
    this.json = flags.json ?? false
    this.credentials = findCredentials(flags, io)
    this.signal = io.interruption()
    this.parley = new Parley({
      url: this.credentials.url,
      token: shownToken(this.credentials),
      // A program's server is known to exist, and a moment without it must not fail the task.
      connectSeconds: this.actsAsAttempt ? Infinity : 0,
      onConnectionChange: (up) => this.noteConnection(up),
      confirm: (act, signal) => this.confirm(act, signal ?? this.signal),
    })
  }

  get actsAsAttempt(): boolean {
    return this.credentials.source === 'PARLEY_TOKEN' && !!this.io.env.PARLEY_ATTEMPT
  }

  request<Data, Variables>(document: Document<Data, Variables>, variables: NoInfer<Variables>): Promise<Data> {
    return this.parley.connection.request(document, variables, { signal: this.signal })
  }

  /** Prints `value` with --json, and otherwise has `show` put it into words. */
  print<Value>(value: Value, show: (out: Output, value: Value) => void): void {
    if (this.json) this.out.json(value)
    else show(this.out, value)
  }

  /** Reports what has been done. */
  done(value: unknown, sentence: string): void {
    this.print(value, (out) => out.line(oneLine(sentence)))
  }

  /** A token goes alone on standard output, so that a shell can capture it. */
  issued(value: { token: string }, sentence: string): void {
    this.remark(`${sentence} The token is shown only this once:`)
    this.print(value, (out) => out.line(value.token))
  }

  /** An aside on standard error. With --json, that stream is kept for faults. */
  remark(sentence: string): void {
    if (!this.json) this.err.line(styled('dim', oneLine(sentence)))
  }

  /** The work in hand: the thread that is named, or else the one that `parley work` runs this command for. */
  scope(thread?: string): Scope {
    const { PARLEY_THREAD_ID, PARLEY_ATTEMPT = '' } = this.io.env
    const inherited = PARLEY_THREAD_ID?.trim() || undefined
    const threadId = thread ?? inherited
    const attempt = threadId === inherited && inherited && PARLEY_ATTEMPT.trim() ? Number(PARLEY_ATTEMPT) : undefined
    if (attempt !== undefined && !Number.isInteger(attempt)) throw usage('PARLEY_ATTEMPT must be a whole number.')
    return { threadId, attempt, signal: this.signal }
  }

  /** The same, for a command that means nothing without a thread. */
  threadScope(thread: string | undefined): Scope & { threadId: string } {
    const { threadId, ...rest } = this.scope(thread)
    if (threadId === undefined) throw usage('Name the thread with --thread, or run this inside "parley work".')
    return { ...rest, threadId }
  }

  private async confirm(act: string, signal: AbortSignal): Promise<string> {
    const terminal = this.io.terminal()
    if (!terminal)
      throw new ParleyError(
        'FORBIDDEN',
        `Only a person may ${oneLine(act)}. There is no terminal here at which one could confirm it, so leave it to a person.`,
      )
    const prompt = `\nOnly a person may ${oneLine(act)}.\nDo it as the admin? [y/N] `
    if (/^y(es)?$/i.test((await terminal.ask(prompt, signal))?.trim() ?? '')) return this.credentials.token
    throw new Exit(EXIT.denied, 'It was not confirmed, so nothing was done.')
  }

  private noteConnection(up: boolean): void {
    if (up !== this.lost) return
    this.lost = !up
    const { url } = this.credentials
    if (this.json) this.err.json({ connected: up, url }, { compact: true })
    else this.remark(up ? 'The server is back.' : `Lost the server at ${url}. Trying again until it is back.`)
  }
}

export function addClientFlags(command: Command): Command {
  return addConnectionFlags(command.option('--json', 'print JSON'))
}

/** Lets the flags stand before a subcommand's name too, without listing them there. */
export function acceptClientFlags(parent: Command, { except = '' } = {}): Command {
  for (const { flags, long } of addClientFlags(new Command()).options)
    if (long !== except) parent.addOption(new Option(flags).hideHelp())
  return parent
}

/** A flag before a command's name is refused wherever it would be after it. */
export function refuseUnusedFlags(program: Command, command: Command): void {
  const unused = program.options.find(
    (flag) => flag.attributeName() in program.opts() && !command.options.some(({ long }) => long === flag.long),
  )
  if (!unused) return
  const name = `parley ${command.name()}`
  throw usage(`"${name}" takes no ${unused.long}, so see "${name} --help" for the flags that it has.`)
}

/** A command such as `parley agents`, which only has subcommands. */
export function commandGroup(program: Command, name: string, description: string, ...lines: string[]): Command {
  return acceptClientFlags(program.command(name).description(description))
    .configureHelp({
      subcommandTerm: (command) => `${command.name()} ${command.usage().replace('[options]', '').trim()}`.trim(),
    })
    .hook('preSubcommand', refuseUnknownSubcommand)
    .addHelpText('after', examples(...lines))
}

/** The default subcommand would take the word for an argument too many. */
function refuseUnknownSubcommand(group: Command): void {
  const [word] = group.args
  if (word !== undefined && !word.startsWith('-')) subcommandOf(group, word)
}

/** Ends a command's definition: adds the flags that all share, and runs `act` with a session. */
export function act<Flags, Args extends unknown[]>(
  command: Command,
  io: Io,
  action: (session: Session, flags: Flags, ...args: Args) => Promise<void>,
): void {
  addClientFlags(command).action(() => {
    const flags = command.optsWithGlobals<ClientFlags>()
    return withSession(io, flags, (session) => action(session, flags as Flags, ...(command.processedArgs as Args)))
  })
}

export async function withSession(
  io: Io,
  flags: ClientFlags,
  action: (session: Session) => Promise<void>,
): Promise<void> {
  const session = new Session(io, flags)
  try {
    await action(session)
  } catch (error) {
    if (!hasCode(error, 'UNAUTHENTICATED')) throw error
    const { url, source } = session.credentials
    if (session.actsAsAttempt) {
      const outcome = typeof error.details.outcome === 'string' ? ` (${error.details.outcome})` : ''
      const message = `This program's attempt at its task is over${outcome}, and its token with it, so stop this work.`
      throw new ParleyError(error.code, message, error.details)
    }
    throw new ParleyError(
      error.code,
      `The server at ${url} does not accept the token from ${source} (unknown, expired or revoked), so set PARLEY_TOKEN to one that it issued.`,
    )
  } finally {
    session.parley.close()
  }
}
