// Matches JavaScript's regular expressions with RE2, whose time grows only in line with the text.
import { type AST, RegExpParser } from '@eslint-community/regexpp'
import { LRUCache } from 'lru-cache'
import { RE2JS, RE2JSException } from 're2js'

const LAST_CODE_POINT = 0x10ffff
const ANYTHING = range(0, LAST_CODE_POINT)
const SURROGATE = /[\ud800-\udfff]/
const LONE_SURROGATE = /[\ud800-\udfff]/u

class NeedsBacktracking extends Error {}

/** Gives the answers of `native`, and uses it only for what RE2 lacks: lookarounds, backreferences and counts above 1,000. */
export function linearMatcher(native: RegExp): (text: string) => boolean {
  const { source, unicode } = native
  try {
    const linear = RE2JS.compile(translate(new RegExpParser().parsePattern(source, 0, source.length, { unicode })))
    // RE2 reads whole characters, and never half of a pair.
    return (text) => ((unicode ? LONE_SURROGATE : SURROGATE).test(text) ? native : linear).test(text)
  } catch (error) {
    if (!(error instanceof NeedsBacktracking || error instanceof RE2JSException)) throw error
    return (text) => native.test(text)
  }
}

/** Spells every character out, because the two syntaxes read `.`, `\s` and many escapes differently. */
function translate(node: AST.Node): string {
  const all = (nodes: AST.Node[], between = ''): string => nodes.map(translate).join(between)
  if (node.type === 'Pattern' || node.type === 'CapturingGroup' || (node.type === 'Group' && !node.modifiers))
    return `(?:${all(node.alternatives, '|')})`
  if (node.type === 'Alternative') return all(node.elements)
  if (node.type === 'Quantifier')
    return `(?:${all([node.element])}){${node.min},${node.max === Infinity ? '' : node.max}}`
  if (node.type === 'Assertion' && node.kind !== 'lookahead' && node.kind !== 'lookbehind') return node.raw
  if (node.type === 'Character' && !LONE_SURROGATE.test(String.fromCodePoint(node.value))) return oneOf(rangesOf(node))
  if (node.type === 'CharacterSet') return oneOf(rangesOf(node))
  if (node.type === 'CharacterClass') return oneOf(node.elements.map(rangesOf).join(''), node.negate)
  throw new NeedsBacktracking()
}

function oneOf(ranges: string, negate = false): string {
  return ranges === '' ? oneOf(ANYTHING, !negate) : `[${negate ? '^' : ''}${ranges}]`
}

function rangesOf(node: AST.Node): string {
  if (node.type === 'Character') return range(node.value, node.value)
  if (node.type === 'CharacterClassRange') return range(node.min.value, node.max.value)
  return sets.memo(node.raw)
}

function range(first: number, last: number): string {
  return `\\x{${first.toString(16)}}-\\x{${last.toString(16)}}`
}

let characters: string | undefined

/** Every character but the surrogates, in order. */
function allCharacters(): string {
  const units = new Uint16Array(0x10000 - 0x800 + 2 * 0x100000)
  let next = 0
  for (let unit = 0; unit <= 0xffff; unit++) if (unit < 0xd800 || unit > 0xdfff) units[next++] = unit
  for (let offset = 0; offset < 0x100000; offset++) {
    units[next++] = 0xd800 + (offset >> 10)
    units[next++] = 0xdc00 + (offset & 0x3ff)
  }
  return new TextDecoder('utf-16le').decode(units)
}

/** What a set such as `\s` or `\p{Letter}` holds, found by having JavaScript look for it among all characters. */
const sets = new LRUCache<string, string>({
  max: 100,
  memoMethod(set) {
    const runs = (characters ??= allCharacters()).matchAll(new RegExp(`${set}{1,65536}`, 'gu'))
    return [...runs].map(([run]) => range(run.codePointAt(0)!, [...run.slice(-2)].at(-1)!.codePointAt(0)!)).join('')
  },
})
