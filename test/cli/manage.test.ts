import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { SETTINGS } from '../../src/core/identity/settings.js'
import { cliOf } from '../support/cli.js'
import { scratchFolder, startParley } from '../support/parley.js'

test('an agent is added with its capabilities, found, updated and retired', async () => {
  const { admin } = await startParley()
  const cli = cliOf(admin)
  const file = join(scratchFolder(), 'capabilities.json')
  writeFileSync(file, Buffer.from('\uFEFF[{"name": "lint",\r\n"tags": ["style"]}]', 'utf16le'))
  const flags = ['--capabilities', file, '--capability', 'review=Checks that a = b', '--grant', 'test', '--can-spawn']
  const token = await cli.ok('agents', 'add', 'Reviewer', ...flags)
  await cli.ok('agents', 'add', 'Other')

  expect(token).toMatch(/^parley_\S+\n$/)
  expect(await cli.json('whoami', '--token', token)).toMatchObject({ name: 'Reviewer', role: 'AGENT' })
  expect((await cli.json('agents', '--search', 'style')).map(({ name }) => name)).toEqual(['Reviewer'])
  expect((await cli.json('agents', 'add', 'reviewer', '--description', 'Reviews')).agent).toMatchObject({
    description: 'Reviews',
    grants: ['test'],
    canSpawn: true,
    capabilities: [{ name: 'lint' }, { name: 'review', description: 'Checks that a = b' }],
  })
  expect(await cli.ok('agents', 'retire', 'Reviewer')).toBe('Reviewer is retired.\n')
  expect(await cli.ok('agents', 'show', 'Reviewer')).toMatch(/State +retired/)
  expect(await cli(['agents', 'retire', 'Othre'])).toMatchObject({ code: 1, stderr: expect.stringContaining('Other') })
})

test('a person is added, loses a right, gets another token, and is removed', async () => {
  const { admin } = await startParley()
  const cli = cliOf(admin)
  await admin.agent('Child')
  const theirs = cliOf({ url: admin.url, token: await cli.ok('people', 'add', 'on-call') })
  await theirs.ok('delegate', 'Child', 'Go')
  await cli.ok('people', 'update', 'on-call', '--role', 'viewer')
  expect((await theirs(['delegate', 'Child', 'Go'])).code).toBe(4)
  expect(await cli.ok('people')).toMatch(/on-call +VIEWER/)

  const { token, details } = await cli.json('tokens', 'issue', 'on-call', '--label', 'ci', '--expires', '2d')
  expect(Date.parse(details.expiresAt) - Date.parse(details.createdAt)).toBe(2 * 86_400_000)
  await cli.ok('tokens', 'revoke', details.id)
  expect(await cli.ok('tokens', '--actor', 'on-call')).toMatch(/revoked +ci/)
  expect((await cli(['whoami', '--token', token])).code).toBe(4)

  await cli.ok('people', 'remove', 'on-call')
  expect((await theirs(['whoami'])).code).toBe(4)
})

test('settings are changed and reset by name, and another workspace has its own', async () => {
  const { admin } = await startParley()
  const cli = cliOf(admin)
  await admin.agents('Architect', 'Security')
  await cli.ok(
    'workspace',
    'set',
    'maxQuestions=9',
    'stallSeconds=2m',
    'dispatcher=Architect',
    'consultant.legal=Architect',
  )
  const changed = await cli.json('workspace', 'set', 'maxQuestions=', 'consultant.security=Security')

  expect(Object.keys(changed.settings).sort()).toEqual(Object.keys(SETTINGS).sort())
  expect(changed).toMatchObject({
    settings: { maxQuestions: 5, stallSeconds: 120 },
    dispatcher: { name: 'Architect' },
    requiredConsultants: [{ topic: 'legal' }, { topic: 'security' }],
  })
  expect(await cli.ok('workspace', 'set', 'dispatcher=', 'consultant.legal=')).not.toContain('Architect')
  for (const pair of ['maxQuestion=1', 'maxQuestions=many', 'maxQuestions'])
    expect((await cli(['workspace', 'set', pair])).code).toBe(2)

  const token = await cli.ok('workspace', 'create', 'staging')
  expect(await cli.json('workspace', '--token', token)).toMatchObject({
    name: 'staging',
    settings: { stallSeconds: 90 },
  })
})
