// The story that ends in an approval is checked in package.test.ts, which has to run it anyway.
import { expect, test } from 'vitest'
import { parley } from '../support/cli.js'

test('the demo shows steps, cost, a review and a retry, and a rejection holds its last stage back', async () => {
  const { code, stdout, stderr } = await parley(['demo', '--pace', '0', '--exit'], { input: 'maybe\nno, not today\n' })
  expect(code, stderr).toBe(0)
  expect(stdout).toContain('Its agents are scripted')
  expect(stderr).toMatch(/Coder +RETRY +The test browser did not start/)
  expect(stderr).toMatch(/Reviewer +SENT BACK +A refused client/)
  expect(stderr.match(/Approve\?/g)).toHaveLength(2)
  expect(stdout).toMatch(/FAILED.*Run the tests.*SUCCEEDED.*Run the tests.*Spent +\$0\.36/s)
  expect(stdout).toMatch(/judge +SUCCEEDED.*ship +(FAILED|CANCELLED) .*not today/s)
})
