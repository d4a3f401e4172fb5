import type { Command } from 'commander'
import { examples, number, whole } from '../session/flags.js'
import type { Io } from '../terminal/io.js'

export interface DemoFlags {
  port: number
  pace: number
  exit?: boolean
  json?: boolean
}

export function addDemo(program: Command, io: Io): void {
  program
    .command('demo')
    .description('watch a scripted team at work, on a throwaway server')
    .option('--port <port>', 'the port to listen on; 0 picks a free one', whole(0, 65_535), 0)
    .option('--pace <seconds>', 'the pause between steps; 0 runs the story at once', number(0, 3600), 1.5)
    .option('--exit', 'stop when the story has ended, and not at Ctrl-C')
    .option('--json', 'print the address and token, and then each event, as lines of JSON')
    .addHelpText('after', examples('parley demo', 'echo yes | parley demo --pace 0 --exit'))
    .action(async (_flags, command: Command) => {
      const signal = io.interruption()
      // As in `serve`: graphql-js reads this as it loads.
      process.env.NODE_ENV ??= 'production'
      const { runDemo } = await import('./run.js')
      await runDemo(command.optsWithGlobals<DemoFlags>(), io, signal)
    })
}
