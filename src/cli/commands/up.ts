import type { Command } from 'commander'
import { examples, whole } from '../session/flags.js'
import { addClientFlags } from '../session/session.js'
import type { Io } from '../terminal/io.js'
import type { UpFlags } from './up-start.js'

export const FILE_FLAG = [
  '-f, --file <path>',
  "the team's file (default: the nearest parley.yaml, here or above)",
] as const

export function addUp(program: Command, io: Io): void {
  const command = program
    .command('up')
    .summary("run a team's workers, and a server unless one answers")
    .description(
      'Register the agents of parley.yaml, save its workflows, and run its workers in the file\'s folder. Unless a server answers or is named, run one too, on SQLite and with the other settings of "parley serve".',
    )
    .option(...FILE_FLAG)
    .option('--port <port>', "the server's port on this machine (default: PORT, or 4000)", whole(0, 65_535))
    .option('--check', 'only look for mistakes in the file, and start nothing')
    .addHelpText('after', examples('parley up', 'parley up --check', 'parley up --data-dir ~/shop-team --port 4001'))
  addClientFlags(command).action(async () => {
    const { up } = await import('./up-start.js')
    await up(io, command.optsWithGlobals<UpFlags>())
  })
}
