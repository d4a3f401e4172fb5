import { buildClientSchema, getIntrospectionQuery } from 'graphql'
import { expect, test } from 'vitest'
import { TUTORIAL } from '../../src/graphql/tutorial.js'
import { Client } from '../support/client.js'
import { startParley } from '../support/parley.js'
import { exchange } from '../support/wire.js'

test('every type, field, argument and enum value has a description', async () => {
  const { admin } = await startParley()
  const schema = buildClientSchema(await admin.query(getIntrospectionQuery()))
  const parts = Object.values(schema.getTypeMap())
    .filter(({ name }) => !name.startsWith('__'))
    .flatMap((type) => [
      [type.name, type],
      ...(type.getValues?.() ?? Object.values(type.getFields?.() ?? {})).flatMap((member) => [
        [`${type.name}.${member.name}`, member],
        ...(member.args ?? []).map((arg) => [`${type.name}.${member.name}(${arg.name})`, arg]),
      ]),
    ])
  expect(parts.map(([path]) => path)).toEqual(
    expect.arrayContaining(['Thread', 'TaskInput.child', 'Query.thread(id)', 'MessageType.ABORT']),
  )
  expect(parts.filter(([, { description }]) => !description?.trim()).map(([path]) => path)).toEqual([])
})

test("GraphiQL's tabs, run in order with their blanks filled in, hold a whole delegation", async () => {
  const { admin } = await startParley()
  const blanks = { PASTE_ADMIN_TOKEN: admin.token }
  const fill = (json = '{}') => JSON.parse(json.replace(/PASTE_\w+/g, (blank) => blanks[blank]))
  const results = []
  for (const { query, variables, headers } of TUTORIAL) {
    const actor = new Client(admin.url, fill(headers).Authorization.replace('Bearer ', ''))
    const stream = actor.subscribe(query, fill(variables), 'sse')
    await stream.finished
    expect(stream.errors).toBeUndefined()
    const { data } = stream.results.at(-1)
    results.push(data)
    blanks.PASTE_ARCHITECT_TOKEN ??= data.architect.token
    blanks.PASTE_DIR_CODE_TOKEN ??= data.dirCode.token
    blanks.PASTE_THREAD_ID ??= data.createThread?.thread.id
  }
  expect(JSON.stringify(results.find(({ waits }) => waits))).toMatch(/Dir-Code.*Architect/)
  expect(results.at(-1).threadEvents).toMatchObject({ kind: 'THREAD_CLOSED', thread: { status: 'COMPLETED' } })
})

test('a browser gets GraphiQL with those tabs, in one page that needs no token and links to no other host', async () => {
  const { admin } = await startParley()
  const { status, body } = await exchange(new Client(admin.url, undefined), {
    method: 'GET',
    headers: { accept: 'text/html,*/*;q=0.8' },
  })
  expect(status).toBe(200)
  expect(body.includes('Step1_Register')).toBe(true)
  expect(body.slice(0, body.indexOf('<body')).includes('.graphiql-tab { transform: none !important }')).toBe(true)
  expect(body.match(/<(script|link)\b[^<>]*\b(src|href)="(https?:)?\/\/[^"]*/g)).toBeNull()
})
