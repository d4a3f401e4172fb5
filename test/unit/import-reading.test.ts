import { Readable } from 'node:stream'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { JsonValues } from '../../src/import/json-values.js'
import { isoOf, microsecondsOf } from '../../src/import/times.js'
import { decoded } from '../../src/protocol/text.js'

function valuesIn(text: string, step = 7) {
  const values = new JsonValues()
  const found = []
  for (let i = 0; i < text.length; i += step) found.push(...values.push(text.slice(i, i + step)))
  return [...found, ...values.end()]
}

const problemsIn = (text: string) => valuesIn(text).flatMap(({ problem }) => problem ?? [])

const SEED = { seed: 20300101, numRuns: 300 }
const records = fc.array(fc.record({ text: fc.string({ unit: 'binary' }), rest: fc.jsonValue() }), { minLength: 2 })
const steps = fc.integer({ min: 1, max: 40 })

test('values are found whatever their layout and encoding, and wherever a piece ends', async () => {
  const layouts = fc.record({
    indent: fc.constantFrom(0, 2),
    between: fc.constantFrom('', '\n', '\r\n', ',\n'),
    listed: fc.boolean(),
    encoding: fc.constantFrom<BufferEncoding>('utf8', 'utf16le'),
  })
  await fc.assert(
    fc.asyncProperty(records, layouts, steps, async (all, { indent, between, listed, encoding }, step) => {
      const texts = all.map((one) => JSON.stringify(one, null, indent))
      const bytes = Buffer.from(`\uFEFF${listed ? `[${texts.join()}]` : texts.join(between)}`, encoding)
      const pieces = [bytes.subarray(0, step + 1), bytes.subarray(step + 1)]
      const text = (await Readable.from(decoded(Readable.from(pieces))).toArray()).join('')
      expect(valuesIn(text, step).map(({ value }) => value)).toEqual(texts.map((one) => JSON.parse(one)))
    }),
    SEED,
  )
})

test('a line that is cut off at any character costs no other line', () => {
  fc.assert(
    fc.property(records, fc.nat(), fc.nat(), steps, (all, which, where, step) => {
      const texts = all.map((one) => [...JSON.stringify(one)])
      const cut = which % texts.length
      texts[cut] = texts[cut].slice(0, 1 + (where % (texts[cut].length - 1)))
      const found = valuesIn(texts.map((text) => `${text.join('')}\r\n`).join(''), step)
      expect(found.map((one) => [one.line, 'value' in one])).toEqual(all.map((_, i) => [i + 1, i !== cut]))
    }),
    SEED,
  )
})

test('any one mark of punctuation that is lost or doubled is at most one problem, with its line and column', () => {
  const record = (id) => ({ id, messages: [{ text: 'a', to: ['b', 'c'] }, { more: { n: 1 } }], title: 'Last' })
  const all = [1, 2, 3].map(record)
  const layouts = [
    ...[all, { all }].flatMap((whole) => [JSON.stringify(whole), JSON.stringify(whole, null, 2)]),
    ...[0, 2].map((indent) => all.map((one) => JSON.stringify(one, null, indent)).join('\n')),
  ]
  for (const text of layouts) {
    const whole = valuesIn(text).map(({ value }) => value)
    for (const { 0: mark, index } of text.matchAll(/[{}[\]",:]/g))
      for (const instead of ['', mark + mark]) {
        const damaged = text.slice(0, index) + instead + text.slice(index + 1)
        const problems = problemsIn(damaged)
        if (problems.length > 0)
          expect(problems, damaged).toEqual([expect.stringMatching(/line \d+, column \d+|cut off/)])
        else
          expect(
            valuesIn(damaged).map(({ value }) => value),
            damaged,
          ).toEqual(whole)
      }
  }
})

test('a mistake is placed in the file, and not in its value', () => {
  const at = (place) => [expect.stringContaining(place)]
  expect(problemsIn('[\r  {"a": 1},\r  {"a": 1 "b": 2}\r]')).toEqual(at(`line 3, column 11: invalid character '"'`))
  expect(problemsIn('{"a": 1}\r\n{\r\n  "a": "open,\r\n  "b": 2\r\n}')).toEqual(at('line 3, column 14: the line ends'))
  expect(problemsIn('{"a": "\\\\d",\n "path": "C:\\docs"}')).toEqual(at('line 2, column 13: a backslash'))
})

test('brackets and quotes in comments and strings end no value', () => {
  const text = `/* { */ {"a": '}"', // it's ]\n "b": "\\\\", /* " */ "c": "//"} // }\n{"d": 1}`
  expect(valuesIn(text).map(({ value }) => value)).toEqual([{ a: '}"', b: '\\', c: '//' }, { d: 1 }])
})

test('times are read in their usual spellings, and never guessed', () => {
  const spellings = [
    '2025-03-14T21:05:00',
    '2025-03-14 21:05:00,000',
    ' 2025-03-14t21:05z ',
    '2025-03-15T06:05:00+0900',
    '2025-03-14 16:05:00 -05',
    '2025-03-14 21:05:00 +0000 UTC',
    '20250314T210500Z',
    '20250314T2105Z',
    202503142105,
    '2025/3/14 21:05',
    '14/03/2025 21:05',
    '3/14/2025, 9:05:00\u202fPM',
    '14.03.2025 21:05',
    'Fri, 14 Mar 2025 21:05:00 GMT',
    'Fri Mar 14 2025 22:05:00 GMT+0100 (Central European Standard Time)',
    'March 14th, 2025 at 9:05 p.m.',
    '/Date(1741986300000)/',
    '1741986300',
    1741986300000,
    1741986300000000,
  ]
  for (const time of spellings) expect(isoOf(microsecondsOf(time)), String(time)).toBe('2025-03-14T21:05:00.000Z')
  expect(microsecondsOf('2025-03-14T21:05:00.000123') % 1000).toBe(123)
  expect(() => microsecondsOf('03/04/2025 10:00')).toThrow('ambiguous')
  expect(() => microsecondsOf('2025-03-14 10:00 CST')).toThrow('offset')
  for (const time of ['2025-02-30', '2025-03-14T25:00', '14/03/25', 'soon', 20250314, 0, true])
    expect(() => microsecondsOf(time), String(time)).toThrow('not a time')
})
