import { expect, test } from 'vitest'
import { budgetSyntax, parseBudget } from '../../src/protocol/budget.js'

test.each([
  ['5usd,2Mtokens,500steps,20threads', { cost: 5, tokens: 2_000_000, steps: 500, threads: 20 }],
  [' 0.25 Dollars, 1.1k tokens  1 step', { cost: 0.25, tokens: 1100, steps: 1 }],
  ['0.0000001usd', { cost: 1e-7 }],
  ['None', {}],
])('%j is a budget, which is printed in a form that reads the same', (text, limits) => {
  expect(parseBudget(text)).toEqual(limits)
  expect(parseBudget(budgetSyntax(limits))).toEqual(limits)
})

// The first few are what a shell leaves of $5, $25, $5.50, $0.50, $5usd and $5,100steps.
test.each([
  '',
  '5',
  '.50',
  'bash.50',
  'usd',
  ',100steps',
  '$5',
  '$5usd',
  '1,000tokens',
  '1 000 tokens',
  '5usd,6usd',
  '0usd',
  '-1usd',
  '1.5steps',
  '5eur',
  'none,5usd',
  `${'9'.repeat(400)}usd`,
])('%j is refused, with the form to use', (text) => expect(() => parseBudget(text)).toThrow('5usd,2Mtokens'))
