import { join } from 'node:path'
import { expect, test } from 'vitest'
import { cliOf } from '../support/cli.js'
import { startParley } from '../support/parley.js'
import { archiveDirOf, DAY, finishedTask } from '../support/retention.js'

test('an admin hears that the workspace is full, sees what to clear, clears it, and gets it back from the archive', async () => {
  const parley = await startParley({ PARLEY_AUDIT_LOGS: 'off' })
  const [architect, coder] = await parley.admin.agents('Architect', 'Coder')
  const cli = cliOf(parley.admin)
  const large = await finishedTask(architect, coder, `Large\n${'x'.repeat(20_000)}`)
  await finishedTask(architect, coder, 'Small')
  const unread = await architect.delegate(coder, 'Unread')
  await coder.send(unread, 'COMPLETION', 'Done')
  expect(await cli.ok('storage')).toMatch(/quota +none\nretention +off/)
  expect((await cli(['workspace', 'set', 'quotaBytes=lots'])).stderr).toContain('a size such as')
  expect((await cli.json('workspace', 'set', 'quotaBytes=20KiB')).settings.quotaBytes).toBe(20_480)

  expect(await cli.ok('inbox')).toMatch(/STORAGE.*\n +This workspace is full.*parley storage/)
  expect(await cli.ok('storage')).toMatch(
    new RegExp(`full: new work is refused.*TITLE\\n${large.id} +21 KiB +2 .*Large`, 's'),
  )
  expect(await cli.ok('delete', large.id)).toBe(`Deleted ${large.id}.\n`)
  await parley.clock.advance(31 * DAY)
  expect(await cli.ok('storage', 'prune', '--dry-run', '--older-than', '30d')).toMatch(
    new RegExp(
      `^Would prune 1 thread, .*Held back\\n1 thread, .*${unread.id}\\n +"Architect" has not acknowledged`,
      's',
    ),
  )
  expect(await cli(['storage', 'prune'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Retention is off'),
  })

  await cli.ok('workspace', 'set', 'retentionSeconds=30d')
  const { archives } = await cli.json('storage', 'prune')
  expect(await cli.ok('storage')).toMatch(/after 30 days.*Pruned 1 thread.*Archived to +default-wsp_/s)
  await cli.ok('import', '--strict', join(archiveDirOf(parley), archives[0]))
  expect((await cli.json('storage')).largestThreads.map(({ title }) => title).sort()).toEqual(['Small', 'Unread'])
})
