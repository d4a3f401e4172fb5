import { randomUUID } from 'node:crypto'
import { SendMessageRequest } from '@a2a-js/sdk'
import { ClientFactory } from '@a2a-js/sdk/client'
import { Parley } from '../src/client/index.js'
import { times } from './api.js'
import { alternate, atLeast, figure, isCluster, load, milliseconds, type Backend, type Finding } from './measure.js'
import { ADMIN_TOKEN, startParley, startScript } from './servers.js'
import { text } from './texts.js'

const CLIENTS = 16
/** With the task and its completion, 13 messages. */
const FEW_UPDATES = 11
const MANY_UPDATES = 1000
const ROUNDS = 5
const LONG_ROUNDS = 3
const SECONDS = 3

/** Delegates one task, and resolves when the parent has received every message of it. */
type Delegate = (updates: number) => Promise<void>

function requireAll(received: number, updates: number): void {
  if (received !== updates + 2) throw new Error(`A parent received ${received} of ${updates + 2} messages.`)
}

async function throughA2a(url: string): Promise<Delegate> {
  const client = await new ClientFactory().createFromUrl(url)
  return async (updates) => {
    const message = { messageId: randomUUID(), role: 'ROLE_USER', parts: [{ text: `${updates} ${text()}` }] }
    let received = 0
    for await (const { payload } of client.sendMessageStream(SendMessageRequest.fromJSON({ message })))
      if (payload) received++
    requireAll(received, updates)
  }
}

function throughParley(parent: Parley): Delegate {
  return async (updates) => {
    let received = 0
    for await (const { message } of await parent.delegate({ child: 'Child', content: `${updates} ${text()}` }))
      if (message) received++
    requireAll(received, updates)
  }
}

/** The same tasks on both, in alternating rounds. Neither child waits for one update before it sends the next. */
export async function peer(backend: Backend): Promise<Finding[]> {
  const settings = await backend()
  const [parley, a2a] = await Promise.all([startParley(settings), startScript('bench/a2a-peer.ts')])
  const admin = new Parley({ url: parley.url, token: ADMIN_TOKEN })
  const host = await (
    await admin.registerAgent('Child')
  ).host(
    () => (turn) => {
      for (let left = parseInt(turn.message.content); left > 0; left--) void turn.status(text())
      return text()
    },
    { log() {} },
  )
  try {
    const sides = [throughParley(await admin.registerAgent('Parent')), await throughA2a(a2a.url)]
    const [ownRate, peerRate] = await alternate(sides, ROUNDS, async (delegate) => {
      const clients = times(CLIENTS, () => () => delegate(FEW_UPDATES))
      return (await load(clients, SECONDS)).rate
    })
    const [ownWait, peerWait] = await alternate(sides, LONG_ROUNDS, (delegate) =>
      milliseconds(() => delegate(MANY_UPDATES)),
    )
    const alone = !isCluster(settings)
    return [
      atLeast(
        `tasks of 13 messages, ${CLIENTS} clients, against the A2A SDK's server on SQLite`,
        ownRate / peerRate,
        'times',
        alone ? 2.5 : 1.2,
        `${figure(ownRate)}/s against ${figure(peerRate)}/s`,
      ),
      atLeast(
        'one task of 1,000 status updates, against the same',
        peerWait / ownWait,
        'times',
        alone ? 20 : undefined,
        `${figure(ownWait)} ms against ${figure(peerWait)} ms`,
      ),
    ]
  } finally {
    await host.close()
    await Promise.all([parley.stop(), a2a.stop()])
  }
}
