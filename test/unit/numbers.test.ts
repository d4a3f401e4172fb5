import fc from 'fast-check'
import { expect, test } from 'vitest'
import { inexactNumbers, isExact, numberProblem } from '../../src/protocol/numbers.js'

test.each([
  ...['0', '-0', '-0.0', '0e999', '1.0', '0.1', '1.50', '1E2', '1e+16', '1e-07', '1.000000000000000000000000'],
  ...['9007199254740991', '9007199254740992', '100000000000000000000', '1000000000000000000000', '1700000000.123456'],
  ...['0.30000000000000004', '1.2345678901234567e+19', '1.7976931348623157e+308', '5e-324', '4.9E-324'],
  ...['0.10000000000000001', '3.1415926535897931', '0xff'],
])('%s is kept', (text) => expect(isExact(text)).toBe(true))

test.each([
  ...['1234567890123456789', '-9007199254740993', '9007199254740993.0', '1152921504606846976'],
  ...['1e400', '-1e400', '1e-400', '1.2345e-323', '3.14159265358979323846', '0.10000000000000002000001'],
  ...['0.30000000000000003', '0x112210f47de98115', `1${'0'.repeat(400)}`],
])('%s is refused', (text) => expect(isExact(text)).toBe(false))

test('any float passes, whether it is printed briefly or with 17 digits, and a whole number only if it comes back', () => {
  const floats = fc.double({ noNaN: true, noDefaultInfinity: true })
  fc.assert(
    fc.property(floats, (float) => [String(float), float.toExponential(), float.toExponential(16)].every(isExact)),
    { seed: 1, numRuns: 5000 },
  )
  fc.assert(
    fc.property(fc.bigInt(-(10n ** 20n), 10n ** 20n), (n) => isExact(`${n}`) === (`${Number(n)}` === `${n}`)),
    { seed: 1, numRuns: 5000 },
  )
})

test('a number is found at its path in any JSON, short or long, and never inside a string', () => {
  const steps = fc.array(fc.oneof(fc.nat(3), fc.string({ unit: fc.constantFrom(...'a"\'\\/*,:[{é\n') })))
  const beside = fc.oneof(fc.jsonValue(), fc.constantFrom('\\', '\\":1e400', ', 1e400', 'x'.repeat(5000)))
  fc.assert(
    fc.property(steps, beside, (path, other) => {
      const filler = JSON.stringify(other)
      const json = path.reduceRight<string>(
        (inner, step) =>
          typeof step === 'number'
            ? `[${`${filler}, `.repeat(step)}${inner},${filler}]`
            : `{"before":${filler},${JSON.stringify(step)} :\n${inner}}`,
        '1e400',
      )
      expect(Array.from(inexactNumbers(json), (found) => [...found.path])).toEqual([path])
    }),
    { seed: 1, numRuns: 500 },
  )
})

test('a refusal stays short, however long the number and however deep', () => {
  const problem = numberProblem(`${'['.repeat(100_000)}${'7'.repeat(1_000_000)}`)
  expect(problem).toMatch(/^The number 7{40}… at (\[0\]){12}… cannot/)
})
