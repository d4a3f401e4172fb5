import { randomUUID } from 'node:crypto'
import pg from 'pg'
import { expect, test } from 'vitest'
import { connectionTo, isPooled } from '../../src/store/postgresql-connection.js'
import { createDatabase, startParley } from '../support/parley.js'

async function sql(url: string, text: string) {
  const client = new pg.Client(url)
  await client.connect()
  return (await client.query(text).finally(() => client.end())).rows
}

const agentsOf = async ({ admin }) =>
  (await admin.query('{ agents { nodes { name } } }')).agents.nodes.map(({ name }) => name)

test('each schema of one database holds a deployment of its own', async () => {
  const url = await createDatabase()
  const ends = ['', '?schema=Team-A', '?schema=b']
  const nodes = []
  for (const [i, end] of ends.entries()) {
    nodes.push(await startParley({ DATABASE_URL: url + end }))
    await nodes[i].admin.agent(`Agent${i}`)
  }
  expect(await Promise.all(nodes.map(agentsOf))).toEqual([['Agent0'], ['Agent1'], ['Agent2']])
  expect(await sql(url, `SELECT name FROM "Team-A"."Actor" WHERE kind = 'AGENT'`)).toEqual([{ name: 'Agent1' }])
})

test('a user needs to own only the schema', async () => {
  const url = await createDatabase()
  const user = `user_${randomUUID().slice(0, 8)}`
  await sql(url, `CREATE USER ${user}; CREATE SCHEMA agents AUTHORIZATION ${user}`)
  const node = await startParley({ DATABASE_URL: `${url.replace('parley@', `${user}@`)}?schema=agents` })
  await node.admin.agent('Coder')
  expect(await agentsOf(node)).toEqual(['Coder'])
})

test('data that 0.1.0 put in public, whatever the address said, is not passed over for an empty schema', async () => {
  const url = await createDatabase()
  const old = await startParley({ DATABASE_URL: url })
  await old.admin.agent('Coder')
  await old.stop()
  await sql(url, 'COMMENT ON TABLE _parley_migrations IS NULL')

  await expect(startParley({ DATABASE_URL: `${url}?schema=agents` })).rejects.toThrow(
    /data is in "public".* Write schema=public/,
  )
  expect(await agentsOf(await startParley({ DATABASE_URL: `${url}?schema=public` }))).toEqual(['Coder'])
})

test('an address with a bad schema or database is refused, with no advice to start the server', async () => {
  const url = await createDatabase()
  await expect(startParley({ DATABASE_URL: `${url}?schema=a"b` })).rejects.toThrow('at most 63 letters')
  await expect(startParley({ DATABASE_URL: `${url}x` })).rejects.toThrow(/does not exist\), so check DATABASE_URL\.$/)
})

test('a direct connection is not taken for a pooler, and so keeps its prepared statements', async () => {
  const client = connectionTo(await createDatabase())
  await client.connect()
  expect(await isPooled(client).finally(() => client.end())).toBe(false)
})
