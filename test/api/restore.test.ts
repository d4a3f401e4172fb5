import { join } from 'node:path'
import { expect, test } from 'vitest'
import { refusal } from '../support/client.js'
import { contents, copyDatabase, onPostgres, openSql } from '../support/faults.js'
import { scratchFolder, startParley } from '../support/parley.js'

/** Copies a node's database, and resolves to the settings of a node that runs on the copy. */
async function backUp(parley) {
  if (!onPostgres()) {
    const folder = scratchFolder()
    const sql = await openSql(parley)
    await sql(`VACUUM INTO '${join(folder, 'parley.db')}'`)
    return { PARLEY_DATA_DIR: folder }
  }
  let copy
  await parley.restart(async () => (copy = await copyDatabase(parley.settings.DATABASE_URL)))
  return { DATABASE_URL: copy.url }
}

test('after a restore, tokens and cursors from before the backup work, and later cursors never do', async () => {
  const parley = await startParley()
  const [architect, dirCode] = await parley.admin.agents('Architect', 'Dir-Code')
  const thread = await architect.delegate(dirCode)
  const early = await architect.cursor()
  await dirCode.send(thread, 'CHAT', 'backed up')
  const backup = await backUp(parley)
  await dirCode.send(thread, 'CHAT', 'lost')
  const late = await architect.cursor()
  await parley.stop()

  const restored = await startParley(backup)
  const reader = architect.via(restored)
  expect(await refusal(reader.events({}, late))).toMatchObject({ code: 'CURSOR_EXPIRED' })
  // The new history now has an event at the lost one's position.
  await dirCode.via(restored).send(thread, 'CHAT', 'new')
  expect(await refusal(reader.events({}, late))).toMatchObject({ code: 'CURSOR_EXPIRED' })
  expect((await reader.events({}, early)).map(({ message }) => message.content)).toEqual(['backed up', 'new'])
  expect(await contents(reader, thread)).toEqual(['backed up', 'new'])
})
