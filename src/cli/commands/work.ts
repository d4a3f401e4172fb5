import { fileURLToPath } from 'node:url'
import type { Command } from 'commander'
import { hasCode } from '../../client/base/errors.js'
import { STORES, withoutSecrets } from '../../runner/environment.js'
import { findExecutable, whyNotFound } from '../../runner/executable.js'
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

interface WorkFlags extends ProfileFlags {
  as: string
  concurrency: number
  statusInterval: number
  grace: number
  keepEnv?: string[]
}

const MAIN = fileURLToPath(new URL('../../../dist/cli/main.js', import.meta.url))

export function addWork(program: Command, io: Io): void {
  const command = program
    .command('work')
    .summary('turn any program into an agent')
    .description(
      'Register an agent, and run a program once for each of its tasks, with no shell. The task is its standard input, and its standard output the result. Standard error becomes status, and a non-zero exit a failure.',
    )
    .usage('--as <name> [options] -- <command...>')
    .argument('<command...>', 'the program and its arguments')
    .requiredOption('--as <name>', "the agent's name")
    .option('-j, --concurrency <count>', 'how many tasks may run at once', whole(1, 1000), 1)
    .option('--status-interval <time>', 'the least time between two statuses', seconds, 2)
    .option('--grace <time>', 'how long a stopped program has between SIGTERM and SIGKILL', seconds, 5)
    .option('--keep-env <name>', 'pass on DATABASE_URL or REDIS_URL, which are withheld (repeatable)', texts)
    // What follows the program's name is the program's, even without "--".
    .passThroughOptions()
    .addHelpText(
      'after',
      examples(
        'parley work --as Shouter -- tr a-z A-Z',
        'parley work --as Coder --capability code -- aider --yes-always --message-file /dev/stdin',
        'parley work --as Tester -j 4 -- ./run-tests.sh',
      ),
    )
  act(addProfileFlags(command), io, work)
}

async function work(session: Session, flags: WorkFlags, words: string[]): Promise<void> {
  const { io, signal, credentials } = session
  const { keepEnv = [] } = flags
  const [program = ''] = words
  const path = findExecutable(program, io)
  if (!path) throw new Exit(EXIT.noCommand, whyNotFound(program, io))
  if (keepEnv.some((name) => !STORES.includes(name)))
    throw usage(`--keep-env takes ${STORES.join(' or ')}; the rest is passed on anyway, or never.`)
  const env = { ...withoutSecrets(io.env, credentials.token, keepEnv), PARLEY_URL: credentials.url }
  const { runWorker } = await import('../../runner/worker.js')
  const { agent, name, leave } = await enlist(session, flags)
  try {
    await runWorker({
      agent,
      name,
      program: { path, words, cwd: io.cwd, env, graceSeconds: flags.grace },
      parleyCommand: [process.execPath, MAIN],
      concurrency: flags.concurrency,
      statusSeconds: flags.statusInterval,
      signal,
      onReady() {
        for (const store of STORES.filter((one) => io.env[one] && !keepEnv.includes(one)))
          session.remark(`${store} may be Parley's own, so it is withheld. --keep-env ${store} passes it on.`)
        if (session.json) session.out.json({ event: 'READY', agent: name }, { compact: true })
        else session.done(undefined, `${name} is ready for tasks, and runs ${program} for each. Ctrl-C stops it.`)
      },
      onTask: (event) => printEvent(session, event),
    })
  } catch (error) {
    if (!hasCode(error, 'UNAUTHENTICATED')) throw error
    throw new Exit(EXIT.denied, `${name} was retired or its token was revoked, so it has stopped working.`)
  } finally {
    await leave()
  }
}

function printEvent({ json, out }: Session, { event, threadId, from, ms, why }: TaskEvent): void {
  const at = new Date().toISOString()
  if (json) return out.json({ event, at, threadId, ms, why }, { compact: true })
  const note = event === 'STARTED' ? `for ${from}` : `after ${duration(ms)}. ${why ?? ''}`
  out.row([styled('dim', clockTime(at)), styled('dim', threadId), tag(event), note], [0, 0, 9], { cut: false })
}
