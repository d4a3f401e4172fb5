import { readFileSync } from 'node:fs'
import Sqlite from 'better-sqlite3'
import pg from 'pg'
import { expect, inject, test } from 'vitest'
import { diffModels } from '../../scripts/schema-engine.mjs'
import { pendingMigrations } from '../../src/store/migrations.js'
import { createDatabase } from '../support/parley.js'

/** Every column, index and enum that the SQL leaves in an empty database, in an order of its own. */
const SHAPE_OF = {
  async sqlite(sql) {
    const db = new Sqlite(':memory:').exec(sql)
    const shape = db.prepare(`
      SELECT concat_ws(' ', t.name, c.name, c.type, c."notnull", c.dflt_value, c.pk)
      FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'
      UNION ALL SELECT sql FROM sqlite_schema WHERE type = 'index' AND sql NOT NULL`)
    return shape.pluck().all().sort()
  },
  async postgresql(sql) {
    const client = new pg.Client(await createDatabase())
    await client.connect()
    await client.query(sql)
    const { rows } = await client.query(`
      SELECT concat_ws(' ', table_name, column_name, udt_name, datetime_precision, is_nullable, column_default) AS line
      FROM information_schema.columns WHERE table_schema = 'public'
      UNION ALL SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'
      UNION ALL SELECT concat_ws(' ', enumtypid::regtype, enumlabel) FROM pg_enum`)
    await client.end()
    return rows.map(({ line }) => line).sort()
  },
}

test('the committed migrations build exactly what the model file describes', async () => {
  const provider = inject('backend')
  const shapeOf = async (models) => SHAPE_OF[provider](await diffModels(provider, '', models, inject('postgresUrl')))
  const models = readFileSync('prisma/models.prisma', 'utf8')
  const migrations = pendingMigrations(provider, []).map(({ sql }) => sql)
  // The full-text index is written by hand, and is in no model.
  const migrated = (await SHAPE_OF[provider](migrations.join('\n'))).filter(
    (line) => !/\bSearch(Entry|Terms|Backlog)/.test(line),
  )

  expect(migrated).toEqual(await shapeOf(models))
  expect(migrated).not.toEqual(await shapeOf(models.replace('model Run {', 'model Run {\n  drifted String?')))
})
