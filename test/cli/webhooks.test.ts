import { expect, test } from 'vitest'
import { cliOf } from '../support/cli.js'
import { startHooked, startReceiver, verified } from '../support/webhooks.js'

test('an admin adds a webhook, finds out why it fails, mends it and removes it', async () => {
  const { admin, architect, coder } = await startHooked()
  const cli = cliOf(admin)
  const [broken, working] = [await startReceiver(503), await startReceiver()]
  const secret = (await cli.ok('webhooks', 'add', broken.url, '--on', 'message_sent', '--on', 'ASK_ESCALATED')).trim()
  const [{ id }] = await cli.json('webhooks')
  const run = (name, ...flags) => cli.ok('webhooks', name, id, ...flags)
  expect(await cli(['webhooks', 'test', id])).toMatchObject({ code: 5, stderr: 'The receiver answered HTTP 503.\n' })

  await architect.delegate(coder, 'one')
  await expect.poll(() => run('show')).toMatch(/Pending +1.*Last error .*HTTP 503.*Next attempt +in /s)
  const listing = await cli.ok('webhooks')
  expect(listing).toMatch(/127\.0\.0\.1:\d+ +failing +1 +message_sent, ask_escalated/)
  expect(listing).not.toContain('hush')

  const [skipped] = /evt_\w+/.exec(await run('skip'))
  await run('pause')
  await run('update', working.url, '--label', 'On call')
  expect(await cli.ok('webhooks', 'list')).toMatch(/On call +paused/)
  const newer = (await run('rotate', '--overlap', '1h')).trim()
  await run('resume')
  await run('retry', '--from', skipped)
  const [request] = await working.got(1)
  for (const key of [secret, newer]) expect(verified(key, request).data.id).toBe(skipped)
  expect(await run('test')).toBe('The receiver took the test.\n')

  await run('remove')
  expect(await cli.json('webhooks')).toEqual([])
  expect(await cli(['webhooks', 'show', id])).toMatchObject({ code: 1, stderr: expect.stringContaining('no webhook') })
})

test('mistakes are named without repeating the address, and others are told that it is for admins', async () => {
  const { admin, coder } = await startHooked()
  const { url } = await startReceiver()
  for (const [actor, args, code, cause] of [
    [admin, ['add', url], 2, 'either --on or --inbox'],
    [admin, ['add', url, '--on', 'escalation'], 2, 'ask_escalated'],
    [admin, ['add', url, '--inbox', 'Codr'], 1, '"Coder"'],
    [admin, ['remove', url], 2, 'whk_'],
    [admin, ['update', 'whk_1'], 2, 'what to change'],
    [coder, ['list'], 4, 'Only an admin'],
    [coder, ['add', url, '--inbox', 'Coder', '--format', 'slack'], 4, 'Only an admin'],
  ]) {
    const result = await cliOf(actor)(['webhooks', ...args])
    expect(result, args.join(' ')).toMatchObject({ code, stdout: '', stderr: expect.stringContaining(cause) })
    expect(result.stderr).not.toContain('hush')
  }
})
