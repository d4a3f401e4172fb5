// The story that ends in an approval is checked in package.test.ts, which has to run it anyway.
import { expect, test } from 'vitest'
import { parley } from '../support/cli.js'

test('a rejection at the terminal holds the release back', async () => {
  const { code, stdout, stderr } = await parley(['demo', '--pace', '0', '--exit'], { input: 'maybe\nno, not today\n' })
  expect(code).toBe(0)
  expect(stdout).toContain('Its agents are scripted')
  expect(stdout.match(/^\d\. .*/gm)).toEqual([
    '1. Three tiers',
    '2. A broadcast review',
    '3. A refused loop',
    '4. A pipeline',
    '5. An approval',
  ])
  expect(stdout).toMatch(/REJECTED +not today.*CANCELLED +Stage Announce.*held back/s)
  expect(stderr.match(/Approve\?/g)).toHaveLength(2)
})
