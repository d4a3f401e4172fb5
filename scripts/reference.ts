// The manual's reference of commands and settings, as Markdown made from the code that defines them.
import { readFileSync } from 'node:fs'
import { PassThrough } from 'node:stream'
import { Help, type Argument, type Command, type Option } from 'commander'
import { format } from 'oxfmt'
import { serveCommand } from '../src/cli/commands/serve.js'
import { createProgram } from '../src/cli/program.js'
import { SETTINGS as WORKSPACE_SETTINGS } from '../src/core/identity/settings.js'
import { LIMITS } from '../src/core/input/limits.js'
import { limitVariable, SETTINGS as SERVER_SETTINGS } from '../src/server/config.js'

export const REFERENCE_PAGES = ['docs/cli.md', 'docs/configuration.md']

/** The page, with what stands between each `<!-- generated:NAME -->` and `<!-- /generated -->` made afresh. */
export async function regenerate(page: string): Promise<string> {
  const parts: Record<string, () => string> = { commands, serverSettings, limits, workspaceSettings }
  const text = readFileSync(page, 'utf8').replace(
    /(<!-- generated:(\w+) -->).*?(<!-- \/generated -->)/gs,
    (_, start: string, name: string, end: string) => [start, parts[name]!(), end].join('\n\n'),
  )
  return (await format(page, text, JSON.parse(readFileSync('.oxfmtrc.json', 'utf8')))).code
}

const code = (text: unknown): string => `\`${text}\``
const escaped = (text: string): string => text.replace(/[*<|]/g, '\\$&')
const sentence = (text: string): string => escaped(text[0]!.toUpperCase() + text.slice(1).replace(/\.?$/, '.'))

function table(headings: string[], rows: string[][]): string {
  return [headings, headings.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n')
}

function serverSettings(): string {
  const ofLimits = Object.keys(LIMITS).map(limitVariable)
  return table(
    ['Variable', 'Default', 'Meaning'],
    SERVER_SETTINGS.filter(({ variable }) => !ofLimits.includes(variable)).map((setting) => [
      code(setting.variable),
      setting.default ? code(setting.default) : '',
      escaped(setting.description),
    ]),
  )
}

function limits(): string {
  return table(
    ['Variable', 'Default', 'Bounds'],
    Object.entries(LIMITS).map(([name, [value, bounds]]) => [
      code(limitVariable(name)),
      name.endsWith('Bytes') ? `${value} (${size(value)})` : String(value),
      bounds,
    ]),
  )
}

function size(bytes: number): string {
  return bytes < 2 ** 20 ? `${bytes / 2 ** 10} KiB` : `${bytes / 2 ** 20} MiB`
}

function workspaceSettings(): string {
  return table(
    ['Setting', 'Default', 'Meaning'],
    Object.entries(WORKSPACE_SETTINGS).map(([name, setting]) => [
      code(name),
      String(setting.default),
      setting.description,
    ]),
  )
}

/** The page's own text describes these. */
const COMMON_FLAGS = ['--url', '--token', '--data-dir', '--json']

function commands(): string {
  const stream = new PassThrough()
  const io = { stdin: stream, stdout: stream, stderr: stream, env: {}, cwd: '.', interruption: AbortSignal.abort }
  const program = createProgram({ ...io, terminal: () => undefined }, serveCommand())
  const described = new Map<string, string>()

  /** A flag that several commands share is described under the first of them. */
  function entry(command: Command): string[] {
    const heading = `**${code([pathOf(command), ...command.registeredArguments.map(termOf)].join(' '))}**`
    const lead = `${heading} ${sentence(command.summary() || command.description())}`
    if (command.name() === 'serve') return [`${lead} Its flags are the [server's settings](configuration.md).`]
    const own = command.registeredArguments.filter(({ description }) => description).map(argumentLine)
    const shared = new Map<string, string[]>()
    for (const option of command.options.filter(({ long, hidden }) => !hidden && !COMMON_FLAGS.includes(long!))) {
      const line = flagLine(option)
      const first = described.get(line)
      if (first) shared.set(first, [...(shared.get(first) ?? []), code(option.long)])
      else own.push(line)
      described.set(line, first ?? pathOf(command).replace('parley ', ''))
    }
    const likeOthers = [...shared].map(([first, flags]) => `- ${flags.join(', ')}: as for ${code(first)}`)
    return [lead, [...own, ...likeOthers].join('\n')]
  }

  const groups = new Set(program.commands.map((command) => command.helpGroup()))
  return [...groups]
    .flatMap((group) => [
      `### ${group.replace(':', '')}`,
      ...program.commands
        .filter((command) => command.helpGroup() === group)
        .flatMap((command) => (command.commands.length > 0 ? command.commands : [command]))
        .flatMap(entry),
    ])
    .join('\n\n')
}

function argumentLine(argument: Argument): string {
  return `- ${code(argument.name())}: ${escaped(argument.description)}`
}

function flagLine(option: Option): string {
  return `- ${code(option.flags)}: ${escaped(new Help().optionDescription(option))}`
}

function termOf(argument: Argument): string {
  const name = argument.name() + (argument.variadic ? '...' : '')
  return argument.required ? `<${name}>` : `[${name}]`
}

function pathOf(command: Command): string {
  return command.parent ? `${pathOf(command.parent)} ${command.name()}` : command.name()
}
