import { PrismaPg } from '@prisma/adapter-pg'
import { StartupError } from '../base/errors.js'
import type { Database, DatabaseOptions } from './database.js'
import { retrying } from './faults.js'
import { PrismaClient } from './generated/postgresql/client.js'
import type { Reader } from './models.js'
import { cannotUse, connectionTo, inSchema, isPooled } from './postgresql-connection.js'
import { findWith, openPool, runForLists, runUnprepared, type Target } from './postgresql-pool.js'
import { chooseSchema, migrate, newNodeId } from './postgresql-schema.js'
import { transact, WRITER_SETTINGS, type Writing } from './postgresql-writes.js'
import { observed, onDemand } from './prisma-client.js'
import type { Candidate } from './search-entries.js'
import { findCandidates, type HintedSelect } from './postgresql-search.js'
import { merger } from './postgresql-indexing.js'

export async function openPostgresql(url: string, options: DatabaseOptions): Promise<Database> {
  const target = await prepare(url)
  const { schema } = target
  // The writer has pools of its own, so that a crowd of readers never keeps a write waiting for a connection.
  const pools = [openPool(target, 9), openPool(target, 5, WRITER_SETTINGS), openPool(target, 1)] as const
  const [readers, writers, writersReaders] = pools
  const plain = onDemand(() =>
    observed(options, (log) => new PrismaClient({ adapter: new PrismaPg(readers, { schema }), log })),
  )
  const reader = onDemand(() =>
    plain.client.$extends({ query: { $allOperations: ({ args, query }) => retrying(() => query(args)) } }),
  )
  const writersReader = onDemand(() => new PrismaClient({ adapter: new PrismaPg(writersReaders, { schema }) }))
  // Both back ends' clients are generated from one model file.
  const writing: Writing = {
    pool: writers,
    prisma: writersReader.client as unknown as Reader,
    node: newNodeId(),
    onWrite: merger((sql) => readers.query(sql)),
  }
  const steered: HintedSelect = (off, sql, values) =>
    retrying(async () => {
      const { client } = plain
      const setting = client.$executeRawUnsafe(`SET LOCAL ${off} = off`)
      return (await client.$transaction([setting, client.$queryRawUnsafe<Candidate[]>(sql, ...values)]))[1]
    })

  return {
    provider: 'postgresql',
    shared: true,
    reader: reader.client as unknown as Reader,
    find: findWith((sql, values) => {
      options.onQuery?.(sql)
      return retrying(() => runForLists(readers, sql, values))
    }),
    select(sql, values) {
      options.onQuery?.(sql)
      return retrying(() => runUnprepared(readers, sql, values))
    },
    search: (lookup) => findCandidates(steered, lookup),
    transaction: (work) => transact(writing, work),
    async close() {
      await Promise.all([plain.close(), writersReader.close()])
      await Promise.all(pools.map((pool) => pool.end()))
    },
  }
}

/** Migrates, and finds out how the database is reached. */
async function prepare(url: string): Promise<Target> {
  const client = connectionTo(url)
  try {
    await client.connect()
    // By itself, because a pooler that refuses transactions hangs up, and a write behind this could lose its words.
    await client.query('BEGIN')
    await client.query('COMMIT')
    const schema = await chooseSchema(client, url)
    client.configure(inSchema(schema))
    await migrate(client, schema)
    return { url, schema, pooled: await isPooled(client) }
  } catch (error) {
    throw error instanceof StartupError ? error : cannotUse(`${client.host}:${client.port}`, error, 'DATABASE_URL')
  } finally {
    await client.end()
  }
}
