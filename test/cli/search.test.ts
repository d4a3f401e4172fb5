import { expect, test } from 'vitest'
import { cliOf } from '../support/cli.js'
import { startParley } from '../support/parley.js'

test('search prints where each match is, as inert text, and says when there are more or none', async () => {
  const { admin, clock } = await startParley()
  const [architect, coder] = await admin.agents('Architect', 'Coder')
  const thread = await architect.delegate(coder, 'Add a \x1b[2Jprice\ncache')
  await clock.advance(120)
  const ask = await coder.consult(architect, 'How big is the cache?')
  const cli = cliOf(admin)

  expect(await cli.ok('search', 'cache', '--kind', 'message')).toMatch(
    new RegExp(`^Architect → Coder  DELEGATION  .*  ${thread.id}\n    Add a price cache\n$`),
  )
  expect(await cli.json('search', 'big', 'cach*', '--from', 'Coder')).toMatchObject([{ consultation: { id: ask.id } }])
  expect(await cli.json('search', 'cache', '--since', '1m')).toMatchObject([{ consultation: { id: ask.id } }])
  expect(await cli.json('search', 'cache', '--until', '1m')).toMatchObject([{ message: { threadId: thread.id } }])
  expect((await cli(['search', 'cache', '-n', '1'])).stderr).toContain('Raise --limit')
  expect(await cli(['search', 'absent'])).toEqual({ code: 0, stdout: '', stderr: 'Nothing has all of these words.\n' })
})
