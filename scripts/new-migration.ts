// npm run migration -- NAME: writes each database's migration from the committed model file to the working one.
import { execFileSync } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { missingPrograms, startPostgres } from '../test/support/services.js'
import { diffModels } from './schema-engine.mjs'

const PROVIDERS = ['sqlite', 'postgresql'] as const

function fail(message: string): never {
  console.error(message)
  process.exit(1)
}

function git(...args: string[]): string {
  return execFileSync('git', args, { encoding: 'utf8' })
}

/** Where the new migration goes. Only committed ones count, since it starts from the committed model file. */
function folderFor(provider: string, name: string): string {
  const root = `prisma/${provider}/migrations`
  const committed = git('ls-tree', '-d', '--name-only', `HEAD:./${root}`).trim().split('\n')
  const next = `${String(committed.length + 1).padStart(4, '0')}_${name}`
  const other = readdirSync(root).find((one) => /^\d+_/.test(one) && one !== next && !committed.includes(one))
  if (other) fail(`${root}/${other} is not committed. Commit it with its model change, or delete it.`)
  return `${root}/${next}`
}

const name = process.argv[2] ?? ''
if (!/^[a-z0-9_]+$/.test(name)) fail('Name the migration in lower case, as in: npm run migration -- add_webhooks')
const from = git('show', 'HEAD:./prisma/models.prisma')
const to = readFileSync('prisma/models.prisma', 'utf8')
if (from === to) fail('prisma/models.prisma has no uncommitted change, so there is nothing to migrate.')
if (missingPrograms().includes('PostgreSQL'))
  fail('Install PostgreSQL first: its migration is written against a server.')
const folders = PROVIDERS.map((provider) => folderFor(provider, name))

const postgres = await startPostgres({ durable: false })
const scripts = await Promise.all(PROVIDERS.map((provider) => diffModels(provider, from, to, postgres.url)))
  .finally(() => postgres.stop())
  .catch((error: Error) => fail(error.message))
if (!scripts.some((sql) => sql.includes(';'))) fail('The change touches no table, so there is nothing to migrate.')

for (const [i, folder] of folders.entries()) {
  mkdirSync(folder, { recursive: true })
  // The server applies migrations inside a transaction that holds its lock, and a COMMIT here would end that.
  writeFileSync(`${folder}/migration.sql`, scripts[i]!.replace(/^(BEGIN|COMMIT);\n/gm, ''))
  console.log(`Wrote ${folder}/migration.sql`)
}
