import { describe, expect, test } from 'vitest'
import { Client } from '../support/client.js'
import { startParley } from '../support/parley.js'
import { exchange, handshake, open } from '../support/wire.js'

const REGISTER = { query: 'mutation { registerAgent(input: { name: "Intruder" }) { agent { name } } }' }
const ME = { query: '{ me { name } }' }
const search = (params) => `/graphql?${new URLSearchParams(params)}`

describe.for(['application/json', 'text/event-stream'])('a client that accepts %s', (accept) => {
  test('is told what is wrong with a body that is not one GraphQL request', async () => {
    const { admin } = await startParley()
    for (const [body, advice] of [
      ['', /not valid JSON/],
      [JSON.stringify(REGISTER).slice(0, -1), /not valid JSON/],
      ['null', /one JSON object/],
      [[REGISTER], /one JSON object/],
      [{ query: 7 }, /as a string/],
      [{ ...REGISTER, variables: '{}' }, /"variables" must be a JSON object/],
      [{ ...REGISTER, operationName: 7 }, /"operationName" must be a string/],
      [Buffer.from(JSON.stringify(REGISTER).replace('Intruder', 'André'), 'latin1'), /UTF-8/],
    ]) {
      expect(await exchange(admin, { body, headers: { accept } })).toMatchObject({
        status: 400,
        error: { code: 'INVALID_INPUT', retryable: false, message: expect.stringMatching(advice) },
      })
    }
    expect(await admin.events()).toEqual([])
  })

  test('may send a body up to the limit and no larger, whether or not it says how long it is', async () => {
    const { admin } = await startParley({ PARLEY_MAX_REQUEST_BYTES: '2000' })
    for (const framing of [{}, { 'transfer-encoding': 'chunked' }]) {
      const post = (request, size) =>
        exchange(admin, { body: JSON.stringify(request).padEnd(size), headers: { accept, ...framing } })
      expect((await post(ME, 2000)).body).toContain('"name":"admin"')
      for (const size of [2001, 3_000_000])
        expect(await post(REGISTER, size)).toMatchObject({ status: 413, error: { code: 'TOO_LARGE' } })
    }
    expect(await admin.events()).toEqual([])
  })

  test('can query by GET, but not mutate', async () => {
    const { admin } = await startParley()
    const get = (params) => exchange(admin, { method: 'GET', path: search(params), headers: { accept } })
    expect((await get({ ...ME, variables: '' })).body).toContain('"name":"admin"')
    expect((await get({ ...ME, variables: '{' })).error.code).toBe('INVALID_INPUT')
    expect((await get(REGISTER)).body).toMatch(/must be sent with POST.*INVALID_INPUT/)
    expect(await admin.events()).toEqual([])
  })

  test('cannot post as a form does', async () => {
    const { admin } = await startParley()
    for (const [type, body] of [
      ['application/x-www-form-urlencoded', String(new URLSearchParams(REGISTER))],
      ['text/plain', REGISTER],
      ['text/plain; application/json', REGISTER],
      ['multipart/form-data; boundary=x', REGISTER],
    ]) {
      expect(await exchange(admin, { body, headers: { accept, 'content-type': type } })).toMatchObject({
        status: 415,
        error: { code: 'INVALID_INPUT', message: expect.stringContaining('Content-Type: application/json') },
      })
    }
    expect(await admin.events()).toEqual([])
  })
})

test('a mutation that ran is answered, whatever its client accepts', async () => {
  const { admin } = await startParley()
  for (const accept of ['text/plain', 'application/json; charset=latin1', 'multipart/mixed', 'APPLICATION/JSON', '']) {
    const query = `mutation { registerAgent(input: { name: "For ${accept}." }) { agent { name } } }`
    const { status, json } = await exchange(admin, { body: { query }, headers: { accept } })
    expect([status, json]).toEqual([200, { data: { registerAgent: { agent: { name: `For ${accept}.` } } } }])
  }
})

test('statuses follow GraphQL over HTTP', async () => {
  const { admin } = await startParley()
  const statusFor = async (accept) => (await exchange(admin, { body: { query: '{' }, headers: { accept } })).status
  expect(await statusFor('application/json')).toBe(200)
  expect(await statusFor('application/graphql-response+json, application/json')).toBe(400)

  const anonymous = await exchange(new Client(admin.url, undefined), { body: ME })
  expect(anonymous).toMatchObject({ status: 401, headers: { 'www-authenticate': 'Bearer' } })
  expect(Object.keys(anonymous.json)).toEqual(['errors'])
  expect(await exchange(admin, { method: 'PUT', body: ME })).toMatchObject({
    status: 405,
    headers: { allow: 'GET, POST' },
  })
  expect(await exchange(admin, { path: '/api', body: ME })).toMatchObject({
    status: 404,
    error: { code: 'NOT_FOUND', message: expect.stringContaining('/graphql') },
  })
})

test('a body may start with a byte order mark', async () => {
  const { admin } = await startParley()
  expect((await exchange(admin, { body: `\uFEFF${JSON.stringify(ME)}` })).json.data.me.name).toBe('admin')
})

test('a subscription from a client that accepts only JSON is told how to stream', async () => {
  const { admin, services } = await startParley()
  const body = { query: 'subscription { events { id } }' }
  const { error } = await exchange(admin, { body, headers: { accept: 'application/json' } })
  expect(error).toMatchObject({ code: 'INVALID_INPUT', message: expect.stringContaining('text/event-stream') })
  expect(services.gate.subscribers).toBe(0)
})

test('a subscription from a client that accepts anything gets a stream, or a refusal as JSON', async () => {
  const { admin } = await startParley()
  const request = { body: { query: 'subscription { events { id } }' }, headers: { accept: '*/*' } }
  expect((await open(admin, request)).headers['content-type']).toBe('text/event-stream')
  expect(await exchange(new Client(admin.url, undefined), request)).toMatchObject({
    status: 401,
    error: { code: 'UNAUTHENTICATED' },
  })
})

describe('a request from a web page', () => {
  test('is refused at every door if its Origin or Host is foreign', async () => {
    const { admin, url } = await startParley()
    const { port } = new URL(url)
    for (const [headers, setting] of [
      [{ origin: 'https://elsewhere.example' }, 'PARLEY_ALLOWED_ORIGINS'],
      [{ origin: 'null' }, 'PARLEY_ALLOWED_ORIGINS'],
      [{ origin: 'http://127.0.0.1:1' }, 'PARLEY_ALLOWED_ORIGINS'],
      [{ host: 'localhost.elsewhere.example' }, 'PARLEY_ALLOWED_HOSTS'],
      [{ host: `elsewhere.example:${port}`, origin: `http://elsewhere.example:${port}` }, 'PARLEY_ALLOWED_HOSTS'],
    ]) {
      const answers = await Promise.all([
        exchange(admin, { headers, body: REGISTER }),
        exchange(admin, { headers: { ...headers, accept: 'text/event-stream' }, body: REGISTER }),
        exchange(admin, { headers, method: 'OPTIONS' }),
        ...['/', '/graphql', '/metrics', '/attachments/att_1'].map((path) =>
          exchange(admin, { headers, path, method: 'GET' }),
        ),
        handshake(admin, headers),
      ])
      for (const answer of answers) {
        expect(answer).toMatchObject({
          status: 403,
          error: { code: 'FORBIDDEN', message: expect.stringContaining(setting) },
        })
        expect(answer.headers).not.toHaveProperty('access-control-allow-origin')
      }
    }
    expect(await admin.events()).toEqual([])
  })

  test("is served if the page is the server's own, or is allowed by a setting", async () => {
    const { admin, url } = await startParley({
      PARLEY_ALLOWED_HOSTS: 'Parley.example',
      PARLEY_ALLOWED_ORIGINS: 'https://one.example, https://app.example/',
    })
    for (const headers of [
      { origin: url },
      { origin: 'http://localhost:8080', host: 'localhost:8080' },
      { origin: 'https://parley.example', host: 'parley.example' },
      { origin: 'https://app.example' },
    ]) {
      const allowed = { 'access-control-allow-origin': headers.origin }
      expect(await exchange(admin, { headers, method: 'OPTIONS' })).toMatchObject({ status: 204, headers: allowed })
      expect(await exchange(admin, { headers, body: ME })).toMatchObject({ status: 200, headers: allowed })
      expect(await handshake(admin, headers)).toEqual({ status: 101 })
    }
  })
})
