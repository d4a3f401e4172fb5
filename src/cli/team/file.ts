// Finds and reads a team's file, and points at the line of each mistake.
import { statSync } from 'node:fs'
import { dirname, join, relative, resolve } from 'node:path'
import * as yaml from 'yaml'
import { isExact } from '../../protocol/numbers.js'
import { NOT_TEXT, textOf } from '../../protocol/text.js'
import type { Problem } from '../../protocol/workflows/problems.js'
import { bytesOf } from '../session/input.js'
import { usage } from '../terminal/exit.js'
import type { Io } from '../terminal/io.js'
import { oneLine } from '../terminal/text.js'
import { checkTeam, WORD_LISTS, type Team } from './shape.js'

export const FILE_NAMES = ['parley.yaml', 'parley.yml'] as const
const MAX_BYTES = 1024 * 1024
const MOST_SHOWN = 20

export interface TeamFile extends Team {
  path: string
  /** The path, as the user would type it. */
  shown: string
  /** Where its agents work. */
  folder: string
  /** Ends the command with these mistakes and their lines, if there are any. */
  refuse(this: void, problems: Iterable<Problem>): void
}

/** The file that is named, or else the nearest in this folder or above it. */
export function findTeamFile(io: Pick<Io, 'cwd'>, named: string | undefined): TeamFile | undefined {
  if (named !== undefined) return readTeamFile(io, named)
  for (let folder = io.cwd; ; folder = dirname(folder)) {
    for (const path of FILE_NAMES.map((name) => join(folder, name))) {
      const owner = statSync(path, { throwIfNoEntry: false })?.uid
      if (owner === undefined) continue
      // It names programs to run, and anybody can write to a folder such as /tmp.
      if (folder !== io.cwd && owner !== 0 && owner !== process.getuid?.())
        throw usage(`${path} belongs to another user. If you trust it, name it with --file.`)
      return readTeamFile(io, relative(io.cwd, path))
    }
    if (folder === dirname(folder)) return undefined
  }
}

function readTeamFile(io: Pick<Io, 'cwd'>, shown: string): TeamFile {
  const path = resolve(io.cwd, shown)
  const bytes = bytesOf({ io }, shown)
  if (bytes.length > MAX_BYTES) throw usage(`${shown} is over 1 MiB, which is too much for a team's file.`)
  const text = textOf(bytes)
  if (text === undefined) throw usage(`${shown} ${NOT_TEXT}`)
  const lineCounter = new yaml.LineCounter()
  // YAML takes each of the three as a line break, and the library only two.
  const source = text.replace(/\r\n?/g, '\n')
  const document = yaml.parseDocument(source, { lineCounter, merge: true, prettyErrors: false, logLevel: 'error' })

  function refuseAt(mistakes: Mistake[]): void {
    if (mistakes.length === 0) return
    const lines = mistakes
      .sort((a, b) => a.offset - b.offset)
      .map(({ offset, message }) => `${shown}:${lineCounter.linePos(offset).line}: ${oneLine(message)}`)
    const more = lines.length > MOST_SHOWN ? [`There are ${lines.length - MOST_SHOWN} more.`] : []
    throw usage([...lines.slice(0, MOST_SHOWN), ...more].join('\n'))
  }
  function refuse(problems: Iterable<Problem>): void {
    refuseAt(
      [...problems].map(({ path: keys, message }) => ({
        offset: offsetOf(document, keys),
        message: keys.length > 0 ? `${keys.join('.')}: ${message}` : message,
      })),
    )
  }

  // What follows a mistake of syntax is mostly its echo.
  const [broken] = [...document.errors, ...document.warnings]
  if (broken) refuseAt([{ offset: broken.pos[0], message: syntaxMessage(broken, source) }])
  if (!yaml.isMap(document.contents)) throw usage(`${shown}:1: A team's file has the keys "agents" and "workflows".`)
  refuseAt(settleValues(document))
  let value: unknown
  try {
    value = document.toJS({ maxAliasCount: 1000 })
  } catch (error) {
    throw usage(`${shown}: ${(error as Error).message}.`)
  }
  const checked = checkTeam(value)
  if ('problems' in checked) refuse(checked.problems)
  return { ...(checked as { value: Team }).value, path, shown, folder: dirname(path), refuse }
}

interface Mistake {
  offset: number
  message: string
}

const QUOTE_IT = "Put the whole text in quotes, as in task: 'Do this: {{ item }}'."

function syntaxMessage({ code, message, pos: [start] }: yaml.YAMLError, source: string): string {
  if (code === 'MULTIPLE_DOCS') return "A team's file is one document, so remove this line."
  if (code === 'DUPLICATE_KEY') return 'This key is there already. Remove or rename one.'
  const from = source.lastIndexOf('\n', start) + 1
  const line = source.slice(from).split('\n', 1)[0]!
  if (/(^ *|:)\u00a0/.test(line)) return 'This line has a no-break space where YAML needs a plain one. Type it again.'
  const unquoted = code === 'BLOCK_AS_IMPLICIT_KEY' || code === 'TAG_RESOLVE_FAILED' || /: +\{[{%]/.test(line)
  return `This is not YAML: ${message.replace(/\.$/, '')}.${unquoted ? ` If it is text: ${QUOTE_IT}` : ''}`
}

/** Keeps a program's words as they were typed, and finds what YAML would read as something that was not meant. */
function settleValues(document: yaml.Document): Mistake[] {
  const mistakes: Mistake[] = []
  const note = (node: yaml.Node, message: string): void => void mistakes.push({ offset: node.range![0], message })
  yaml.visit(document, {
    Map(key, node) {
      if (key === 'key') note(node, `YAML takes a text that begins with { for a mapping. ${QUOTE_IT}`)
    },
    Alias(_, node, above) {
      const target = node.resolve(document)
      if (!target) note(node, `There is no anchor &${node.source} above this.`)
      else if (above.includes(target)) note(node, `*${node.source} is inside what it stands for.`)
    },
    Scalar(at, node, above) {
      const keys = above.filter(yaml.isPair).map(({ key }) => String(key))
      const isWord = typeof at === 'number' && keys[0] === 'agents' && WORD_LISTS.includes(keys.at(-1)!)
      if (isWord || (at === 'key' && typeof node.value !== 'symbol')) node.value = node.source
      else if (typeof node.value === 'number' && !(Number.isFinite(node.value) && isExact(node.source!)))
        note(node, `The number ${node.source} cannot be kept exactly. Put it in quotes to make it text.`)
      if (at === 'key' && node.value === '__proto__') note(node, 'Nothing can be called __proto__. Rename it.')
    },
  })
  return mistakes
}

/** Where the last of these keys is, or else the nearest above it that the file has. */
function offsetOf(document: yaml.Document, keys: Problem['path']): number {
  let node: unknown = document.contents
  let offset = document.contents?.range?.[0] ?? 0
  for (const key of keys) {
    if (yaml.isAlias(node)) node = node.resolve(document)
    const pair = yaml.isMap(node) ? node.items.find((one) => String(one.key) === String(key)) : undefined
    const place: unknown = yaml.isSeq(node) ? node.items[Number(key)] : pair?.key
    if (!yaml.isNode(place)) break
    offset = place.range?.[0] ?? offset
    node = pair ? pair.value : place
  }
  return offset
}
