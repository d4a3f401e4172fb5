import { expect, test } from 'vitest'
import { nextTime } from '../../src/protocol/workflows/schedule.js'

/** Each is counted from a moment after the one before, as the server does. */
function times(cron: string, from: string, count: number, lateMs = 250) {
  let after = new Date(from)
  return Array.from({ length: count }, () => {
    const time = nextTime({ cron, timeZone: 'Europe/Berlin' }, after)
    after = new Date(time.getTime() + lateMs)
    return time.toISOString().slice(5, 16)
  })
}

test('a time that the clocks skip runs once, as soon as they have', () => {
  expect(times('0 2 * * *', '2030-03-29T12:00Z', 3)).toEqual(['03-30T01:00', '03-31T01:00', '04-01T00:00'])
})

test.each([250, 45 * 60_000])('a time that comes twice runs once, if the server is %d ms late', (late) => {
  expect(times('30 2 * * *', '2030-10-25T12:00Z', 3, late)).toEqual(['10-26T00:30', '10-27T00:30', '10-28T01:30'])
})
