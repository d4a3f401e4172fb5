import { expect, test } from 'vitest'
import { button, confirm, openAs, sees, seesNo, startTeam } from '../support/browser.js'
import { DAY, finishedTask, storageOf } from '../support/retention.js'

test('a full workspace shows in Needs you, and an admin clears it and turns on retention', async () => {
  const { parley, admin, architect, coder, thread } = await startTeam()
  await coder.send(thread, 'COMPLETION', 'Done')
  await finishedTask(architect, coder, `Dump the logs\n${'x'.repeat(600_000)}`)
  await parley.clock.advance(31 * DAY)
  const page = await openAs(admin, '/settings/workspace')
  await page.getByLabel('Quota in MiB').fill('0.5')
  await page.getByLabel('Retention in days').fill('30')
  await button(page, 'Save changes').click()
  await sees(page, /5\d\d(\.\d)? KiB of 512 KiB used/)
  expect(await storageOf(admin, 'retentionSeconds level')).toEqual({ retentionSeconds: 30 * DAY, level: 'FULL' })

  await page.getByRole('link', { name: /Needs you/ }).click()
  await sees(page, 'The workspace is full')
  await page.getByRole('link', { name: 'See storage' }).click()
  await confirm(page, button(page, 'Delete Dump the logs'), 'Delete')
  await seesNo(page, 'Dump the logs')
  await expect.poll(() => page.title()).not.toContain('(1)')
  await button(page, 'Dry run').click()
  await sees(page, 'Held back: 1 thread')
  await sees(page, '"Architect" has not acknowledged')
})
