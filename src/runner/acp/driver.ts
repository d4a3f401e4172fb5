// The driver for a coding agent that speaks the Agent Client Protocol. Each turn gets a process of its own.
import { RequestError, type StopReason } from '@agentclientprotocol/sdk/unstable'
import { RetryLater } from '../../client/base/errors.js'
import { onAbort } from '../../client/base/signals.js'
import type { Ask } from '../../client/base/types.js'
import type { Consulting } from '../../client/host/consulting.js'
import type { Turn } from '../../client/host/turn.js'
import type { Driver, Outcome, Program, Setting } from '../driver.js'
import { furnish, makeFolder, removeFolder } from '../folder.js'
import { maxOutputBytes } from '../result.js'
import { Activity } from './activity.js'
import type { KnownAgent } from './agents.js'
import { whyNotAllowed, type Gate } from './approvals.js'
import { ASKING_MODES, UNRESTRICTED_MODES, wayToAsk } from './asking.js'
import { Brief } from './brief.js'
import type { Pattern } from './commands.js'
import { Conversation } from './conversation.js'
import { isRateLimit, needsSignIn, secondsToWait, UNFINISHED } from './failures.js'
import { Link } from './link.js'
import { Meter } from './meter.js'
import { isTask } from './prompts.js'
import { openSession } from './session.js'

export interface AcpOptions {
  program: Program
  /** The name of the agent in Parley. */
  name: string
  /** The commands that go unasked, or all tool calls. */
  allow: Pattern[] | 'all'
  /** Which agent it is, if `--agent` has said. */
  known: KnownAgent | undefined
}

const TAIL_LENGTH = 4000

export function acpDriver(options: AcpOptions): Driver {
  const self = { name: options.known?.name }
  const run = async (about: Turn | Ask, me: Turn | Consulting, setting: Setting): Promise<Outcome> => {
    const brief = new Brief(about, options.name, setting.instructions, setting.feedback)
    try {
      for (;;) {
        await brief.turn?.resumed()
        const outcome = await runProcess(brief, me, setting, options, self)
        if (outcome) return outcome
      }
    } finally {
      await brief.close()
    }
  }
  const runTurn = (turn: Turn, setting: Setting): Promise<Outcome> => run(turn, turn, setting)
  return { program: options.program, runTask: runTurn, reply: runTurn, consult: run }
}

/** Resolves to nothing if the process had to be ended, and another is to go on. `self` is what the agent calls itself. */
async function runProcess(
  brief: Brief,
  me: Turn | Consulting,
  setting: Setting,
  options: AcpOptions,
  self: { name: string | undefined },
): Promise<Outcome | undefined> {
  const { program, name, allow } = options
  const { cwd, limits } = setting
  const { turn } = brief
  const { connection, signal } = me
  const activity = new Activity(turn, maxOutputBytes(limits))
  const folder = makeFolder({ env: program.env, cwd })
  let link: Link | undefined
  let release: (() => void) | undefined
  try {
    const way = wayToAsk(self.name, allow === 'all')
    const asking = way?.({ program, cwd, folder })
    const words = [...program.words, ...(asking?.flags ?? [])]
    const env = { ...program.env, ...asking?.env, ...(turn && (await furnish(folder, turn, [], program))) }
    signal.throwIfAborted()
    link = new Link({ ...program, words, cwd, env, folder, attempt: { url: connection.url, token: connection.token } })
    release = onAbort(setting.force, link.program.kill)
    const hello = await link.initialize(signal)
    // A known agent that was started by a command of the user's own is started again, so that it asks.
    if (!way) self.name = hello.agentInfo?.name
    if (!way && wayToAsk(self.name, allow === 'all')) return undefined
    const modes = allow === 'all' ? UNRESTRICTED_MODES : ASKING_MODES
    const { parleyCommand } = program
    const session = await openSession(
      link,
      { hello, cwd, earlier: brief.memory.sessionId, modes, meta: asking?.meta, connection, parleyCommand },
      signal,
    )
    const task = turn && isTask(turn) ? { threadId: turn.threadId, from: name } : undefined
    const gate: Omit<Gate, 'commands'> = { me, task, cwd, taskFolder: folder, maxBytes: limits.maxContentBytes }
    const reason = await new Conversation({
      link,
      session,
      brief,
      activity,
      meter: new Meter(session, brief, (usage) => me.usage(usage)),
      folder,
      signal,
      whyNotAllowed: async (call, withdrawn) =>
        allow === 'all' ? undefined : whyNotAllowed(call, { ...gate, commands: allow }, withdrawn),
    }).run()
    if (reason && activity.broken) throw new RequestError(RequestError.internalError().code, activity.text.trim())
    if (reason) brief.remember({ limited: 0 })
    return reason && outcomeOf(reason, activity, task !== undefined, setting, program)
  } catch (error) {
    signal.throwIfAborted()
    if (!link) throw error
    if (isRateLimit(error)) {
      const { limited } = brief.memory
      brief.remember({ limited: limited + 1 })
      throw new RetryLater(
        secondsToWait(error, limited, Date.now()),
        `Its model's provider has a rate limit: ${error.message}`,
      )
    }
    const { fault, details } = await link.explain(error)
    if (!needsSignIn(error)) return { fault, details }
    return {
      fault: `${program.words[0]} is not signed in. ${options.known?.signIn ?? 'Run it once by itself, and sign in.'}`,
      details: fault,
    }
  } finally {
    await link?.end()
    activity.endCalls()
    release?.()
    removeFolder(folder)
  }
}

function outcomeOf(
  reason: StopReason,
  { text, begun }: Activity,
  isTask: boolean,
  { limits }: Setting,
  { words: [name] }: Program,
): Outcome {
  const details = text.trim() && `It said last:\n${text.trim().slice(-TAIL_LENGTH).toWellFormed()}`
  if (reason !== 'end_turn') return { fault: `${name} ${UNFINISHED[reason] ?? 'stopped before it was done'}.`, details }
  if (text.length > maxOutputBytes(limits)) return { fault: `${name} said more than a result can hold.`, details }
  if (isTask && !begun) return { fault: `${name} ended its turn without saying or doing anything.` }
  return { result: Buffer.from(text.trim()) }
}
