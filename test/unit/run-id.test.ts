import { createHash } from 'node:crypto'
import { expect, test } from 'vitest'
import { newRunKey, runIdOf } from '../../src/core/input/run-id.js'

test("the server's own keys give ids that start with their time, and a user's key keeps the id that it was stored under", () => {
  const key = newRunKey()
  expect(runIdOf('wsp', ` ${key} `)).toMatch(new RegExp(`^run_${key.slice(4, 13)}[0-9a-f]{13}$`))
  expect(runIdOf('other', key)).not.toBe(runIdOf('wsp', key))

  const alike = 'run-0123456789abcdef01234567'
  expect(alike).toHaveLength(key.length)
  expect(runIdOf('wsp', alike)).toBe(`run_${createHash('sha256').update(`wsp:${alike}`).digest('hex').slice(0, 22)}`)
})
