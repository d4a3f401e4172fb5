import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { linearMatcher } from '../../src/core/identity/schema-patterns.js'

const ATOMS = String.raw`a b é 😀 . \. \s \S \w \W \d \D \n \cJ \x41 \u00a0 \u{1F600} \p{L} \P{Lu} \p{Script=Greek} [] [^] [a-c] [^\s\d] [\S\n] [\b] [[:alpha:] \/ \-`
const CHARACTERS = [...'abAé😀λ1_-./ :[\n\r\v\b\u00a0\u2028\ufeff\uffff\u{10ffff}']

const { pattern } = fc.letrec<{ pattern: string; term: string }>((tie) => ({
  pattern: fc.array(tie('term'), { maxLength: 3 }).map((terms) => terms.join('')),
  term: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom('^', '$', '|', '\\b', ...ATOMS.split(' ')),
    fc
      .tuple(tie('pattern'), fc.constantFrom('', '*', '+?', '?', '{2}', '{0,2}', '{2,}'))
      .map(([inner, count]) => `(${inner})${count}`),
  ),
}))

test('linear matching gives the answers that JavaScript gives', () => {
  const texts = fc.array(fc.string({ unit: fc.constantFrom(...CHARACTERS), maxLength: 4 }), { minLength: 10 })
  fc.assert(
    fc.property(pattern, fc.boolean(), texts, (source, unicode, samples) => {
      const native = new RegExp(source, unicode && !source.includes('\\-') ? 'u' : '')
      const matches = linearMatcher(native)
      for (const text of samples) expect(matches(text), `${native} on ${JSON.stringify(text)}`).toBe(native.test(text))
    }),
    { numRuns: 500 },
  )
})

test.each(ATOMS.split(' '))('%s is matched without backtracking', (atom) => {
  const native = new RegExp(`^(${atom}+)+$`, atom === '\\-' ? '' : 'u')
  const expected = CHARACTERS.slice(0, 3).map((text) => native.test(text))
  const backtrack = vi.spyOn(native, 'test')

  expect(CHARACTERS.slice(0, 3).map(linearMatcher(native))).toEqual(expected)
  expect(backtrack).not.toHaveBeenCalled()
})

test.each([
  [/^(?!b)./u, 'a', 'b'],
  [/(?<=a)b/u, 'ab', 'bb'],
  [/^(?<x>.)\k<x>$/u, 'aa', 'ab'],
  [/^a{1001}$/u, 'a'.repeat(1001), 'a'],
  [/^..$/, '😀', 'a'],
])('%s, which RE2 cannot match, still works', (native, good, bad) => {
  expect([good, bad].map(linearMatcher(native))).toEqual([true, false])
})
