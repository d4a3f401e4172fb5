import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { storedRows } from './stored.js'

export const DAY = 86_400

export const REPORT = `finished dryRun error threads consultations stages events idempotencyKeys bytes archives
  holds { reason explanation threads consultations bytes exampleId }`

export const configure = (admin, settings) => admin.mutate('updateWorkspace', { settings })

export const storageOf = async (person, selection = 'usedBytes level') =>
  (await person.query(`{ storage { ${selection} } }`)).storage

export const prune = async (admin, input = {}) =>
  (await admin.mutate('runRetention', input, `report { ${REPORT} }`)).report

/** A task that is done, and that both ends have dealt with. */
export async function finishedTask(parent, child, content = 'Build it', input = {}) {
  const thread = await parent.delegate(child, content, {}, input)
  await child.send(thread, 'COMPLETION', 'Done')
  await parent.mutate('acknowledgeAbout', { ids: [thread.id] })
  return thread
}

export const archiveDirOf = ({ settings }) => join(settings.PARLEY_DATA_DIR, 'archive')

export function archivesIn(folder: string) {
  const names = readdirSync(folder, { recursive: true }) as string[]
  return names.filter((name) => name.endsWith('.jsonl.gz')).map((name) => join(folder, name))
}

export const recordsIn = (file: string) =>
  gunzipSync(readFileSync(file))
    .toString()
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))

/** How many rows of history each table has, leaving out those that have none. */
export async function historyRows(parley) {
  const {
    workspace: _1,
    lastCommit: _2,
    actor: _3,
    token: _4,
    webhook: _5,
    uptime: _6,
    ...history
  } = await storedRows(parley)
  return Object.fromEntries(
    Object.entries(history).flatMap(([table, rows]) => (rows.length ? [[table, rows.length]] : [])),
  )
}
