import { readFileSync } from 'node:fs'
import { expect } from 'vitest'

const MODELS = [...readFileSync('prisma/models.prisma', 'utf8').matchAll(/^model (\w)(\w+)/gm)].map(
  ([, initial, rest]) => initial.toLowerCase() + rest,
)

/** The rows of each table in the order of their ids, by its model's name. */
export async function storedRows(parley) {
  const byId = (a, b) => String(a.id).localeCompare(String(b.id))
  const read = async (model) => [model, (await parley.services.reader[model].findMany()).sort(byId)]
  return Object.fromEntries(await Promise.all(MODELS.map(read)))
}

/** Every row of every table, as one text. */
export async function storedText(parley) {
  const tables = Object.values(await storedRows(parley))
  const readable = (value) => (value instanceof Uint8Array ? Buffer.from(value).toString() : String(value))
  return tables.flat().flatMap(Object.values).map(readable).join('\n')
}

/** Holds the default workspace's writer until the calls have queued up in order, so that they share one batch. */
export async function inOneBatch(parley, calls: (() => Promise<unknown>)[]) {
  const { writer } = parley.services
  const { workspace } = await parley.admin.query('{ workspace { id } }')
  let release
  const held = writer.submit(workspace.id, { alone: true, run: () => new Promise((resolve) => (release = resolve)) })
  await expect.poll(() => release).toBeDefined()
  const outcomes = []
  try {
    for (const call of calls) {
      const before = writer.queued
      outcomes.push(call().catch((error) => error))
      await expect.poll(() => writer.queued, { interval: 2 }).toBeGreaterThan(before)
    }
  } finally {
    release()
  }
  await held
  return Promise.all(outcomes)
}
