// Prisma's schema engine in its WebAssembly build, which comes from npm and needs no download at run time.
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { PrismaBetterSqlite3 } from '@prisma/adapter-better-sqlite3'
import { PrismaPg } from '@prisma/adapter-pg'
import * as bindings from '@prisma/schema-engine-wasm/schema_engine_bg'

const require = createRequire(import.meta.url)
const wasm = require.resolve('@prisma/schema-engine-wasm/schema_engine_bg').replace(/\.js$/, '.wasm')
const { exports } = new WebAssembly.Instance(new WebAssembly.Module(readFileSync(wasm)), {
  './schema_engine_bg.js': bindings,
})
bindings.__wbg_set_wasm(exports)
exports.__wbindgen_start()

// The engine expects the error-capturing wrapper that Prisma puts around an adapter.
const { bindMigrationAwareSqlAdapterFactory } = createRequire(require.resolve('@prisma/adapter-pg'))(
  '@prisma/driver-adapter-utils',
)

/**
 * The SQL that takes a database from one model text to another. An empty `from` is an empty database.
 * @param {'sqlite' | 'postgresql'} provider @param {string} from @param {string} to
 * @param {string} [postgresUrl] The engine connects to learn PostgreSQL's version, and changes nothing there.
 * @returns {Promise<string>}
 */
export async function diffModels(provider, from, to, postgresUrl) {
  const adapter =
    provider === 'sqlite'
      ? new PrismaBetterSqlite3({ url: ':memory:' })
      : new PrismaPg({ connectionString: postgresUrl, idleTimeoutMillis: 1 })
  const datasource = readFileSync(new URL(`../prisma/${provider}/datasource.prisma`, import.meta.url), 'utf8')
  const target = (models) => ({
    tag: 'schemaDatamodel',
    files: [{ path: 'schema.prisma', content: datasource + models }],
  })
  const engine = await bindings.SchemaEngine.new(
    { datamodels: [['schema.prisma', datasource + to]] },
    () => {},
    bindMigrationAwareSqlAdapterFactory(adapter),
  )
  const { stdout } = await engine.diff({
    from: from ? target(from) : { tag: 'empty' },
    to: target(to),
    script: true,
    exitCode: null,
    filters: { externalTables: [], externalEnums: [] },
  })
  return stdout
}
