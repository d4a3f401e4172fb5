import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { startParley } from '../support/parley.js'

test('the example holds a whole delegation, and prints its 13 messages and the close', async () => {
  const { url, admin } = await startParley()
  const env = { ...process.env, PARLEY_URL: url, PARLEY_TOKEN: admin.token }
  const { stdout } = await promisify(execFile)(process.execPath, ['--import', 'tsx', 'examples/delegation.ts'], { env })

  const lines = stdout.trim().split('\n')
  expect(lines.slice(0, -1).map((line) => line.trim().split(/\s+/)[2])).toEqual(
    'DELEGATION QUESTION ANSWER STATUS QUESTION ANSWER STATUS STATUS STATUS ERROR ANSWER STATUS COMPLETION'.split(' '),
  )
  expect(lines.at(-2)).toContain('The login page uses single sign-on through Keycloak.')
  expect(lines.at(-1)).toBe('Closed as COMPLETED.')
})
