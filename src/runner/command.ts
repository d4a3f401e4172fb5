import type { Command } from 'commander'
import { addProfileFlags, type ProfileFlags } from '../cli/commands/agents.js'
import { examples, seconds, texts, whole } from '../cli/session/flags.js'
import type { Io } from '../cli/terminal/io.js'
import { act } from '../cli/session/session.js'

export interface WorkFlags extends ProfileFlags {
  as: string
  concurrency: number
  statusInterval: number
  grace: number
  keepEnv?: string[]
}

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
  act(addProfileFlags(command), io, async (session, flags: WorkFlags, words: string[]) => {
    const { work } = await import('./worker.js')
    await work(session, flags, words)
  })
}
