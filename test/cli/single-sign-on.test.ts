import { join } from 'node:path'
import { expect, test } from 'vitest'
import { parley as cli } from '../support/cli.js'
import { refusal } from '../support/client.js'
import { startProvider, verified } from '../support/oidc.js'
import { scratchFolder, startParley } from '../support/parley.js'

test('people and rules are listed from the command line, and a restore lets nobody back in', async () => {
  const provider = await startProvider({
    dana: verified('dana@example.org'),
    bob: verified('bob@example.com'),
    ann: verified('ann@example.net'),
  })
  const parley = await startParley(provider.settings)
  const people = (...args) =>
    cli(['people', ...args], { env: { PARLEY_URL: parley.url, PARLEY_TOKEN: parley.admin.token } })
  const here = (...args) => cli([...args, '--data-dir', parley.settings.PARLEY_DATA_DIR])
  expect((await people('add', 'Dana', '--email', 'old@example.org')).stdout).toContain('signs in as old@example.org')
  await people('update', 'Dana', '--email', 'dana@example.org')
  await people('rules', 'domain:example.com=operator', 'domain:example.net=viewer')
  expect((await people('rules', 'example.com')).stderr).toContain('domain:example.com=viewer')
  const file = join(scratchFolder(), 'backup.db')
  await here('backup', file)

  for (const user of ['bob', 'ann']) await provider.signIn(parley, user)
  await people('remove', 'bob@example.com')
  expect((await people('rules', 'domain:example.net=')).stdout).toMatch(/DOMAIN +example.com +OPERATOR\n$/)
  await parley.restart(async () => expect(await here('restore', file)).toMatchObject({ code: 0 }))
  for (const user of ['bob', 'ann'])
    expect(await refusal(provider.signIn(parley, user))).toMatchObject({ code: 'FORBIDDEN' })
  expect(await (await provider.signIn(parley, 'dana')).query('{ me { name } }')).toEqual({ me: { name: 'Dana' } })
})
