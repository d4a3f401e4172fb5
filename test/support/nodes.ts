import { inject } from 'vitest'
import { createDatabase, startParley } from './parley.js'

/** Two nodes on PostgreSQL, with no Redis to hurry them. If the run has no PostgreSQL, both are one server. */
export async function startNodes(settings = {}) {
  const shared = inject('postgresUrl') && { DATABASE_URL: await createDatabase() }
  const one = await startParley({ ...shared, ...settings })
  return [one, shared ? await one.addNode() : one]
}
