import fc from 'fast-check'
import { expect, test } from 'vitest'
import { JsonDecoder } from '../../src/import/encoding.js'
import { JsonValues } from '../../src/import/json-values.js'
import { isoOf, microsecondsOf } from '../../src/import/times.js'

function valuesIn(bytes: Buffer, step: number) {
  const [decoder, values] = [new JsonDecoder(bytes), new JsonValues()]
  const found = []
  for (let i = 0; i < bytes.length; i += step) found.push(...values.push(decoder.push(bytes.subarray(i, i + step))))
  return [...found, ...values.push(decoder.end()), ...values.end()]
}

const records = fc.array(fc.record({ text: fc.string({ unit: 'binary' }), rest: fc.jsonValue() }), { minLength: 2 })
const steps = fc.integer({ min: 1, max: 40 })

test('values are found whatever their layout and encoding, and wherever a piece ends', () => {
  const layouts = fc.record({
    indent: fc.constantFrom(0, 2),
    between: fc.constantFrom('', '\n', '\r\n', ',\n'),
    listed: fc.boolean(),
    encoding: fc.constantFrom<BufferEncoding>('utf8', 'utf16le'),
  })
  fc.assert(
    fc.property(records, layouts, steps, (all, { indent, between, listed, encoding }, step) => {
      const texts = all.map((one) => JSON.stringify(one, null, indent))
      const bytes = Buffer.from(listed ? `[${texts.join()}]` : texts.join(between), encoding)
      expect(valuesIn(bytes, step).map(({ value }) => value)).toEqual(texts.map((text) => JSON.parse(text)))
    }),
  )
})

test('a line that is cut off at any byte costs no other line', () => {
  fc.assert(
    fc.property(records, fc.nat(), fc.nat(), steps, (all, which, where, step) => {
      const texts = all.map((one) => Buffer.from(JSON.stringify(one)))
      const cut = which % texts.length
      texts[cut] = texts[cut].subarray(0, 1 + (where % (texts[cut].length - 1)))
      const found = valuesIn(Buffer.concat(texts.flatMap((text) => [text, Buffer.from('\r\n')])), step)
      expect(found.map((one) => [one.line, 'value' in one])).toEqual(all.map((_, i) => [i + 1, i !== cut]))
    }),
    { numRuns: 300 },
  )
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
