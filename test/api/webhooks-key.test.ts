import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readConfig } from '../../src/server/config.js'
import { parley as cli } from '../support/cli.js'
import { refusal } from '../support/client.js'
import { onPostgres, openSql } from '../support/faults.js'
import { scratchFolder } from '../support/parley.js'
import { startHooked, startReceiver, subscribe, verified } from '../support/webhooks.js'

const [FIRST_KEY, SECOND_KEY] = ['1', '2'].map((digit) => digit.repeat(32))
const NO_KEY = expect.stringContaining('PARLEY_OLD_SECRET_KEY')

async function hooked(settings = {}) {
  const started = await startHooked(settings)
  const { parley, admin } = started
  const receiver = await startReceiver()
  const hook = await subscribe(admin, receiver, { kinds: ['AGENT_REGISTERED'] })
  return {
    ...started,
    receiver,
    hook,
    /** Resolves once the receiver has the registration of that name, signed with that secret. */
    async hears(name, secret = hook.secret) {
      await expect.poll(() => receiver.requests.at(-1)?.json.data.agent).toBe(name)
      verified(secret, receiver.requests.at(-1))
      await hook.reaches({ pendingCount: 0, url: receiver.url })
    },
    restartWith: (changes) => parley.restart(async () => void Object.assign(parley.settings, changes)),
    stored: async () =>
      JSON.stringify(await parley.services.reader.webhook.findMany(), (_, value) =>
        typeof value === 'bigint' ? 0 : value,
      ),
  }
}

test('with no set-up, the database holds no secret and no address, and webhooks work after a restart', async () => {
  const { parley, admin, receiver, hook, hears, stored } = await hooked()
  const { secret } = await hook.call('rotateWebhookSecret', {}, 'secret')
  receiver.answer = (response, { path }) => response.writeHead(404).end(`Cannot POST ${path}`)
  await admin.agent('One')
  await hook.reaches({ lastError: expect.stringContaining('Cannot POST') })
  for (const hidden of [hook.secret.slice(6), secret.slice(6), 'hush']) expect(await stored()).not.toContain(hidden)

  receiver.answer = 204
  await parley.restart()
  await hook.call('retryWebhook')
  await hears('One')
  await hears('One', secret)
})

test('the key can be set and then changed, and events wait for a server that lacks it', async () => {
  const { parley, admin, hook, hears, restartWith } = await hooked()
  await restartWith({ PARLEY_SECRET_KEY: FIRST_KEY })
  await admin.agent('One')
  await hears('One')

  await restartWith({ PARLEY_SECRET_KEY: SECOND_KEY })
  expect(parley.logs).toContainEqual(expect.objectContaining({ webhook: hook.id, error: NO_KEY }))
  await admin.agent('Two')
  await hook.reaches({ lastError: NO_KEY, pendingCount: 1 })
  expect(await hook.call('testWebhook', {}, 'error')).toEqual({ error: NO_KEY })

  await restartWith({ PARLEY_OLD_SECRET_KEY: FIRST_KEY })
  await hears('Two')
  await restartWith({ PARLEY_OLD_SECRET_KEY: '' })
  await admin.agent('Three')
  await hears('Three')
  expect(() => readConfig({ PARLEY_SECRET_KEY: 'short' })).toThrow('at least 32 characters')
})

test('a webhook whose key is lost is mended with its address and a new secret', async () => {
  const { admin, receiver, hook, hears, restartWith } = await hooked({ PARLEY_SECRET_KEY: FIRST_KEY })
  await restartWith({ PARLEY_SECRET_KEY: '' })
  await admin.agent('One')
  await hook.reaches({ lastError: NO_KEY, url: `encrypted://127.0.0.1:${receiver.port}/` })

  const { secret } = await hook.call('rotateWebhookSecret', {}, 'secret')
  await hook.call('updateWebhook', { url: receiver.url })
  await hears('One', secret)
})

test('what 0.1.0 stored in clear is encrypted at the first start, and signs as before', async () => {
  const { parley, admin, receiver, hook, hears, stored } = await hooked()
  const { PARLEY_DATA_DIR } = parley.settings
  await parley.restart(async () => {
    const sql = await openSql(parley)
    await sql(`UPDATE "Webhook" SET url = '${receiver.url}', secret = '${hook.secret}'`)
    rmSync(join(PARLEY_DATA_DIR, 'secret-key'), { force: true })
  })
  await admin.agent('One')
  await hears('One')
  expect(await stored()).not.toMatch(/whsec_|hush/)
})

test.runIf(onPostgres())('nodes that share only the admin token send for each other, and it can change', async () => {
  const { parley, receiver, hook } = await hooked()
  const PARLEY_ADMIN_TOKEN = 'another-admin-token'
  for (const [i, settings] of [
    {},
    { PARLEY_ADMIN_TOKEN, PARLEY_OLD_SECRET_KEY: parley.settings.PARLEY_ADMIN_TOKEN },
    { PARLEY_ADMIN_TOKEN },
  ].entries()) {
    const node = await parley.addNode({ PARLEY_DATA_DIR: scratchFolder(), ...settings })
    await parley.stop()
    await node.admin.agent(`Agent ${i}`)
    expect(verified(hook.secret, (await receiver.got(i + 1))[i])).toMatchObject({ data: { agent: `Agent ${i}` } })
    await expect.poll(async () => (await hook.state(node.admin)).pendingCount).toBe(0)
    await node.stop()
  }
})

test.skipIf(onPostgres())('a backup lacks the key and says so, and works again where the key is', async () => {
  const { parley, admin, hook, hears, restartWith } = await hooked()
  const [first, second] = [parley.settings.PARLEY_DATA_DIR, scratchFolder()]
  const [file, keyFile] = [join(scratchFolder(), 'backup.db'), join(first, 'secret-key')]
  const key = readFileSync(keyFile, 'utf8')
  expect(statSync(keyFile).mode & 0o777).toBe(0o600)
  expect((await cli(['backup', file, '--data-dir', first])).stdout).toEqual(NO_KEY)
  for (const hidden of [key.trim(), hook.secret, 'hush']) expect(readFileSync(file).includes(hidden)).toBe(false)

  await parley.restart(async () => expect((await cli(['restore', file, '--data-dir', first])).code).toBe(0))
  await admin.agent('One')
  await hears('One')

  expect((await cli(['restore', file, '--data-dir', second])).stdout).toEqual(NO_KEY)
  await restartWith({ PARLEY_DATA_DIR: second, PARLEY_OLD_SECRET_KEY: key })
  await admin.agent('Two')
  await hears('Two')
})

test.skipIf(onPostgres())('a key file that is empty is never replaced', async () => {
  const { parley, admin } = await startHooked()
  writeFileSync(join(parley.settings.PARLEY_DATA_DIR, 'secret-key'), '')
  expect((await refusal(subscribe(admin, await startReceiver()))).message).toContain('secret-key is empty')
})
