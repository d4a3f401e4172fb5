import type { Command } from 'commander'
import { usage } from '../terminal/exit.js'

/** In place of Commander's own, which reads only one name. */
export function addHelp(program: Command): void {
  program
    .helpCommand(false)
    .command('help')
    .description('print the help of a command, such as "agents add"')
    .argument('[command...]')
    .action((names: string[]) => names.reduce(subcommandOf, program).outputHelp())
}

export function subcommandOf(parent: Command, name: string): Command {
  const found = parent.commands.find((command) => command.name() === name)
  if (found) return found
  const names = parent.commands.map((command) => command.name())
  const advice = names.length > 0 ? `use one of ${names.join(', ')}` : 'leave that out'
  throw usage(`"${pathOf(parent)}" has no command ${JSON.stringify(name)}, so ${advice}.`)
}

function pathOf(command: Command): string {
  return command.parent ? `${pathOf(command.parent)} ${command.name()}` : command.name()
}
