// Receivers of a test's own, on loopback, and a server whose webhooks can reach nothing else.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { Webhook } from 'standardwebhooks'
import { expect, onTestFinished } from 'vitest'
import { FakeClock } from './clock.js'
import { startParley } from './parley.js'

export const SECRET_PATH = '/services/hush-path?key=hush-query'

const STATE = `id label url format kinds inbox { name } status pendingCount lagSeconds failureCount failingSince
  nextAttemptAt lastError lastErrorAt lastDeliveredAt skippedCount lastSkippedEvent { id }`

/** `answer` is a status, or a function of the response and what was received. It may be changed at any time. */
export async function startReceiver(answer: number | ((response, received) => unknown) = 204) {
  const server = createServer(async (request, response) => {
    const body = await text(request)
    const received = { path: request.url, headers: request.headers, body, json: JSON.parse(body), response }
    receiver.requests.push(received)
    if (typeof receiver.answer === 'number') response.writeHead(receiver.answer).end()
    else receiver.answer(response, received)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = server.address() as { port: number }
  server.on('connection', () => receiver.connections++)
  onTestFinished(() => void server.close().closeAllConnections())
  const receiver = {
    answer,
    port,
    url: `http://127.0.0.1:${port}${SECRET_PATH}`,
    requests: [],
    connections: 0,
    /** Resolves to the requests, once there are exactly this many. */
    async got(count: number) {
      await expect.poll(() => receiver.requests.length).toBe(count)
      return receiver.requests
    },
    /** The text of each message so far. */
    contents: () => receiver.requests.map(({ json }) => json.data.message?.content),
  }
  return receiver
}

export const neverAnswer = () => {}

/** Architect and Coder, on a server that may reach 127.0.0.1. It looks names up in `names`, and nowhere else. */
export async function startHooked(settings = {}, { names = {}, expectErrors = false } = {}) {
  const resolver = async (host) => {
    if (!names[host]) throw Object.assign(new Error(`No ${host}`), { code: 'ENOTFOUND' })
    return [{ address: names[host], family: names[host].includes(':') ? 6 : 4 }]
  }
  // Receivers refuse a signature whose time is far from their own.
  const clock = new FakeClock()
  await clock.advance(Math.round((Date.now() - clock.now()) / 1000))
  const parley = await startParley(
    { PARLEY_WEBHOOK_NETWORKS: '127.0.0.1', ...settings },
    { clock, resolver, expectErrors },
  )
  const [architect, coder] = await parley.admin.agents('Architect', 'Coder')
  return { parley, clock, admin: parley.admin, architect, coder }
}

/** Creates a webhook, on messages unless told. */
export async function subscribe(admin, { url }, input: object = { kinds: ['MESSAGE_SENT'] }) {
  const { webhook, secret } = await admin.mutate('createWebhook', { url, ...input }, 'webhook { id } secret')
  const { id } = webhook
  const state = async (client = admin) =>
    (await client.query(`query ($id: ID!) { webhook(id: $id) { ${STATE} } }`, { id })).webhook
  return {
    id,
    secret,
    state,
    call: (name: string, more = {}, selection?: string) => admin.mutate(name, { webhookId: id, ...more }, selection),
    /** Resolves to the state, once it matches. */
    async reaches(expected: object) {
      await expect.poll(state).toMatchObject(expected)
      return state()
    },
  }
}

/** Waits for a failure, and then moves the clock to the next attempt. Resolves to how many seconds that was. */
export async function skipBackoff(clock, hook, failureCount: number) {
  const seconds = (Date.parse((await hook.reaches({ failureCount })).nextAttemptAt) - clock.now()) / 1000
  await clock.advance(Math.ceil(seconds))
  return seconds
}

/** The payload, if the reference library accepts its signature. */
export function verified(secret: string, { body, headers }) {
  return new Webhook(secret).verify(body, headers)
}

/** Moves the clock a second at a time, each after a sender has begun to rest, until the webhooks have nothing left. */
export async function sendAll(clock, ...hooks) {
  const waiting = async () => (await Promise.all(hooks.map((hook) => hook.state()))).some((one) => one.pendingCount > 0)
  await expect
    .poll(async () => {
      const more = await waiting()
      if (more && clock.hasTimerIn(1)) await clock.advance(1)
      return more
    })
    .toBe(false)
}

/** The text of each event that a chat was told, however they were gathered into posts. */
export function toldTo({ requests }): string[] {
  return requests.flatMap(({ json }) => json.text.split('\n\n'))
}
