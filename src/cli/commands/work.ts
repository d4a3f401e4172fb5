import type { Command } from 'commander'
import { hasCode } from '../../client/base/errors.js'
import { STORES, withoutSecrets } from '../../runner/environment.js'
import { whyNoFolder } from '../../runner/folder.js'
import type { TaskEvent } from '../../runner/worker.js'
import { examples, seconds, texts, whole } from '../session/flags.js'
import { act, type Session } from '../session/session.js'
import { clockTime, tag } from '../terminal/events.js'
import { EXIT, Exit, usage } from '../terminal/exit.js'
import type { Io } from '../terminal/io.js'
import { styled } from '../terminal/output.js'
import { duration } from '../terminal/text.js'
import { addProfileFlags, type ProfileFlags } from './agents.js'
import { enlist } from './enlist.js'
import { addDriverFlags, chooseDriver, type Chosen, type DriverFlags } from './work-driver.js'
import { addRemoteFlags, chooseRemote, type RemoteFlags } from './work-remote.js'

export interface WorkFlags extends ProfileFlags, DriverFlags, RemoteFlags {
  as: string
  worker?: string
  instructions?: string
  concurrency: number
  statusInterval?: number
  keepEnv?: string[]
}

/** How a worker that has been prepared is to run. */
export interface Shift {
  signal: AbortSignal
  /** What is printed of its tasks. In a team, each line names its agent. */
  report: 'alone' | 'with names' | 'nothing'
  onReady?(this: void): void
}

export const GRACE_SECONDS = 5

export function addWork(program: Command, io: Io): void {
  const command = program
    .command('work')
    .summary('turn any program into an agent')
    .description(
      'Register an agent, and run a program once for each of its tasks, with no shell. The task is its standard input, and its standard output the result. Standard error becomes status, and a non-zero exit a failure. With --agent or --acp, the program is a coding agent that is driven step by step. With --a2a, a remote agent does the tasks. Any number of workers may share an agent, and each task goes to one of them.',
    )
    .usage('--as <name> [options] -- <command...>')
    .argument('[command...]', 'the program and its arguments')
    .requiredOption('--as <name>', "the agent's name")
    .option('--instructions <text>', 'what the agent is told before every task')
    .option('--worker <name>', 'what to call this worker in attempts (default: the machine and process id)')
    .option('-j, --concurrency <count>', 'how many tasks may run at once', whole(1, 1000), 1)
    .option(
      '--status-interval <time>',
      'the least time between two statuses (default: 2, or 25 for a coding agent)',
      seconds,
    )
    .option('--grace <time>', 'how long a stopped program has between SIGTERM and SIGKILL', seconds, GRACE_SECONDS)
    .option('--keep-env <name>', 'pass on DATABASE_URL or REDIS_URL, which are withheld (repeatable)', texts)
    // What follows the program's name is the program's, even without "--".
    .passThroughOptions()
    .addHelpText(
      'after',
      examples(
        'parley work --as Shouter -- tr a-z A-Z',
        "parley work --as Claude --agent claude --allow 'npm test'",
        'parley work --as Coder --capability code -- aider --yes-always --message-file /dev/stdin',
        "parley work --as Coder --agent codex --worktree --check 'npm test'",
        'parley work --as Translator --a2a https://agents.example.com/translator',
        'parley work --as Tester -j 4 -- ./run-tests.sh',
      ),
    )
  act(
    addProfileFlags(addRemoteFlags(addDriverFlags(command))),
    io,
    async (session, flags: WorkFlags, words: string[]) => {
      const work = await prepareWorker(session, flags, words)
      await work({ signal: session.signal, report: 'alone' })
    },
  )
}

/** Refuses what cannot work. Nothing is registered until the function that it gives is called. */
export async function prepareWorker(
  session: Session,
  flags: WorkFlags,
  words: string[],
): Promise<(shift: Shift) => Promise<void>> {
  const { io, credentials } = session
  const { keepEnv = [] } = flags
  if (keepEnv.some((name) => !STORES.includes(name)))
    throw usage(`--keep-env takes ${STORES.join(' or ')}; the rest is passed on anyway, or never.`)
  if (flags.worker?.trim() === '') throw usage('--worker is empty.')
  let chosen: Chosen
  if (flags.a2a !== undefined || flags.a2aTokenEnv !== undefined) chosen = await chooseRemote(session, flags, words)
  else {
    const unusable = whyNoFolder(io)
    if (unusable) throw new Exit(EXIT.refused, unusable)
    chosen = await chooseDriver(session, flags, words, withoutSecrets(io.env, credentials.token, keepEnv))
  }
  return (shift) => work(session, flags, chosen, shift)
}

async function work(
  session: Session,
  flags: WorkFlags,
  { driverFor, offered }: Chosen,
  { signal, report, onReady }: Shift,
): Promise<void> {
  const { io } = session
  const { keepEnv = [] } = flags
  const { runWorker } = await import('../../runner/worker.js')
  const { agent, name, leave } = await enlist(session, flags, offered)
  const driver = driverFor(name)
  const [program] = driver.program.words
  function printReady(worker: string): void {
    for (const store of STORES.filter((one) => !flags.a2a && io.env[one] && !keepEnv.includes(one))) {
      const how = report === 'alone' ? `--keep-env ${store}` : `keepEnv: [${store}]`
      session.remark(`${store} may be Parley's own, so it is withheld. ${how} passes it on.`)
    }
    if (session.json) return session.out.json({ event: 'READY', agent: name, worker }, { compact: true })
    const ready = `${name} is ready for tasks, and ${flags.a2a ? `hands each to ${program}` : `runs ${program} for each`}.`
    if (report !== 'alone') return session.done(undefined, ready)
    session.done(undefined, `${ready} Ctrl-C stops it.`)
    session.done(undefined, `This worker is called ${worker}.`)
  }
  try {
    await runWorker({
      agent,
      name,
      driver,
      cwd: io.cwd,
      instructions: flags.instructions,
      worker: flags.worker,
      concurrency: flags.concurrency,
      statusSeconds: flags.statusInterval ?? (flags.acp ? 25 : 2),
      signal,
      force: io.insistence,
      onReady(worker) {
        if (report !== 'nothing') printReady(worker)
        onReady?.()
      },
      onTask: (event) => report === 'nothing' || printEvent(session, event, report === 'alone' ? undefined : name),
      onLost: (worker) => printLoss(session, worker),
      onFault: (why) => session.remark(why),
    })
  } catch (error) {
    if (!hasCode(error, 'UNAUTHENTICATED')) throw error
    throw new Exit(EXIT.denied, `${name} was retired or its token was revoked, so it has stopped working.`)
  } finally {
    await leave()
  }
}

function printEvent(
  { json, out }: Session,
  { event, threadId, attempt, worker, from, ms, why }: TaskEvent,
  agent: string | undefined,
): void {
  const at = new Date().toISOString()
  if (json) return out.json({ event, at, agent, threadId, attempt, worker, ms, why }, { compact: true })
  const note =
    event === 'STARTED' ? `for ${from}, as attempt ${attempt}, on ${worker}` : `after ${duration(ms)}. ${why ?? ''}`
  const lead = [styled('dim', clockTime(at)), styled('dim', threadId), tag(event)]
  out.row([...lead, ...(agent ? [agent] : []), note], [0, 0, 9, 10], { cut: false })
}

function printLoss({ json, out }: Session, worker: string): void {
  const at = new Date().toISOString()
  if (json) return out.json({ event: 'LOST', at, worker }, { compact: true })
  const note = `${worker} has lost its lease, and its tasks have gone back to the queue. It goes on under a new name.`
  out.row([styled('dim', clockTime(at)), tag('LOST'), note], [], { cut: false })
}
