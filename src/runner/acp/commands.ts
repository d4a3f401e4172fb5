// Which shell commands a pattern allows. Whatever is not plainly a list of known words matches nothing.
import { parse, type Command, type Redirection, type SyntaxNode, type Word, type WordPart } from 'unbash'

export interface Pattern {
  words: string[]
  /** It ended in `*`, which stands for any further arguments. */
  open: boolean
}

const SUBCOMMAND = /^[a-z][a-z:-]*$/
/** These run whatever follows them, so the words after them are no subcommand. */
const WRAPPER = /(^|\/)(sudo|doas|env|xargs|exec|eval|command|nohup|nice|time|timeout|watch|ssh|(ba|z|da)?sh)$/

/** The words of each command in a line such as `a && b | c`, or nothing if the line does more than run them. */
export function commandsIn(line: string): string[][] | undefined {
  const commands = wordsIn(line)
  return commands?.flat().every(isLiteral) ? commands.map(valuesOf) : undefined
}

/** The same for a line in which each command may end in `*`. */
export function patternsIn(line: string): Pattern[] | undefined {
  const patterns = wordsIn(line)?.map((words) => {
    const open = words.length > 1 && words.at(-1)?.text === '*'
    return { words: open ? words.slice(0, -1) : words, open }
  })
  if (!patterns?.every(({ words }) => words.every(isLiteral))) return undefined
  return patterns.map(({ words, open }) => ({ words: valuesOf(words), open }))
}

export function matches({ words, open }: Pattern, command: string[]): boolean {
  return (open || command.length === words.length) && words.every((word, i) => word === command[i])
}

/** A pattern for the like of a command: `git add *` for `git add a.txt`, but only itself for `rm -r build`. */
export function likeOf(command: string[]): string {
  const named = command.findIndex((word, i) => i > 0 && !SUBCOMMAND.test(word))
  const open = named > 1 && !WRAPPER.test(command[0]!)
  const quoted = (word: string): string => (/^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)
  return open ? `${command.slice(0, named).map(quoted).join(' ')} *` : command.map(quoted).join(' ')
}

function valuesOf(words: Word[]): string[] {
  return words.map(({ value }) => value)
}

function wordsIn(line: string): Word[][] | undefined {
  // Shells differ on what these mean.
  if (/[^\P{C}\n\t]/u.test(line)) return undefined
  const script = parse(line)
  const commands = script.commands.flatMap(simpleCommands)
  return !script.errors?.length && commands.length > 0 && commands.every((words) => words !== undefined)
    ? commands
    : undefined
}

function simpleCommands(node: SyntaxNode): (Word[] | undefined)[] {
  if (node.type === 'Statement') return node.background ? [undefined] : simpleCommands(node.command)
  if (node.type === 'AndOr' || node.type === 'Pipeline') return node.commands.flatMap(simpleCommands)
  return [node.type === 'Command' ? wordsOf(node) : undefined]
}

function wordsOf({ name, prefix, suffix }: Command): Word[] | undefined {
  const rest = suffix.filter((part) => part.type !== 'Redirect' || !writesNothing(part))
  return name && prefix.length === 0 && rest.every((part) => part.type === 'Word') ? [name, ...rest] : undefined
}

/** As `2>&1` and `>/dev/null`. */
function writesNothing(redirect: Extract<Redirection, { type: 'Redirect' }>): boolean {
  const { operator, descriptor, target } = redirect
  if (descriptor?.type === 'FileDescriptorVariable') return false
  return operator === '>&' ? /^[12]$/.test(target?.text ?? '') : target?.text === '/dev/null'
}

/** Whether the shell passes the word on as it stands. zsh also expands a leading `=`. */
function isLiteral({ text, parts = [] }: Word): boolean {
  const isPlain = (part: WordPart): boolean =>
    part.type === 'Literal' ||
    part.type === 'SingleQuoted' ||
    (part.type === 'DoubleQuoted' && part.parts.every(isPlain))
  return !/^[~=]|[=:]~/.test(text) && parts.every(isPlain)
}
