import { EXIT, Exit, usage } from '../cli/terminal/exit.js'
import type { Session } from '../cli/session/session.js'
import { clockTime, tag } from '../cli/terminal/events.js'
import { styled } from '../cli/terminal/output.js'
import { duration } from '../cli/terminal/text.js'
import { hasCode } from '../client/base/errors.js'
import { describe } from '../client/host/options.js'
import type { Turn } from '../client/host/turn.js'
import type { Message } from '../client/base/types.js'
import type { WorkFlags } from './command.js'
import { enlist } from './enlist.js'
import { pathWithParley, STORES, withoutSecrets } from './environment.js'
import { requireExecutable } from './executable.js'
import { lastHandIn, runTask, type Program } from './task.js'

/** The host outwaits a program's grace, so that the next task cannot start beside what is left of the last. */
const SPARE_SECONDS = 5

export async function work(session: Session, flags: WorkFlags, words: string[]): Promise<void> {
  const { io, signal, credentials } = session
  const { keepEnv = [] } = flags
  const path = requireExecutable(words[0] ?? '', io)
  const unknown = keepEnv.find((name) => !STORES.includes(name))
  if (unknown !== undefined)
    throw usage(`--keep-env takes ${STORES.join(' or ')}; the rest is passed on anyway, or never.`)
  const { agent, name, leave } = await enlist(session, flags)
  const parleyPath = pathWithParley(io)
  const env = {
    ...withoutSecrets(io.env, credentials.token, keepEnv),
    ...parleyPath.env,
    PARLEY_URL: credentials.url,
    PARLEY_TOKEN: agent.token,
  }
  const program = { path, words, cwd: io.cwd, env, graceSeconds: flags.grace }
  try {
    const host = await agent.host(() => (turn) => handle(session, name, turn, program), {
      signal,
      maxInstances: flags.concurrency,
      heartbeatSeconds: flags.statusInterval,
      graceSeconds: flags.grace + SPARE_SECONDS,
      log() {},
    })
    for (const store of STORES.filter((one) => io.env[one] && !keepEnv.includes(one)))
      session.remark(`${store} may be Parley's own, so it is withheld. --keep-env ${store} passes it on.`)
    if (session.json) session.out.json({ event: 'READY', agent: name }, { compact: true })
    else session.done(undefined, `${name} is ready for tasks, and runs ${words[0]} for each. Ctrl-C stops it.`)
    await host.done
  } catch (error) {
    if (!hasCode(error, 'UNAUTHENTICATED')) throw error
    throw new Exit(EXIT.denied, `${name} was retired or its token was revoked, so it has stopped working.`)
  } finally {
    parleyPath.remove()
    await leave()
  }
}

/** The task to run: a new one, or one that the program handed in and the parent has just sent back. */
async function taskOf(turn: Turn, agent: string): Promise<Message | undefined> {
  const { message, thread } = turn
  if (message.type === 'DELEGATION') return message
  if (message.type !== 'CHAT' || thread.child?.name !== agent || thread.inReview) return undefined
  const handedIn = await lastHandIn(turn)
  return handedIn > 0 && handedIn < message.sequence ? (await turn.history())[0] : undefined
}

async function handle(session: Session, agent: string, turn: Turn, program: Program): Promise<string | void> {
  const { message, threadId } = turn
  const task = await taskOf(turn, agent)
  if (!task) {
    const expectsReply = turn.question || (message.from.__typename === 'Person' && !turn.thread.child)
    return expectsReply ? 'I am a program that only runs tasks. Delegate one to me.' : undefined
  }
  const started = Date.now()
  const log = (event: string, why = ''): void => {
    const [at, ms] = [new Date().toISOString(), Date.now() - started]
    if (session.json) return session.out.json({ event, at, threadId, ms, why: why || undefined }, { compact: true })
    const note = event === 'STARTED' ? `for ${task.from.name}` : `after ${duration(ms)}. ${why}`
    session.out.row([styled('dim', clockTime(at)), styled('dim', threadId), tag(event), note], [0, 0, 9], {
      cut: false,
    })
  }
  log('STARTED')
  try {
    const fault = await runTask(turn, task.content, program)
    log(fault ? 'FAILED' : 'COMPLETED', fault)
  } catch (error) {
    const resumes = session.signal.aborted ? ' The task runs again at the next start.' : ''
    log('STOPPED', describe(error) + resumes)
    throw error
  }
}
