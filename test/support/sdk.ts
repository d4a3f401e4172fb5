import { onTestFinished } from 'vitest'
import { Parley } from '../../src/client/index.js'
import { FakeClock } from './clock.js'
import { startParley } from './parley.js'

/** The SDK's client for a test's actor. It is closed when the test ends. */
export function sdk(client, options = {}) {
  const parley = new Parley({ url: client.url(), token: client.token, ...options })
  onTestFinished(() => parley.close())
  return parley
}

/** A host on a clock of its own, with its log at hand. */
export async function hosted(client, factory, options = {}) {
  const clock = new FakeClock()
  const log = []
  const parley = sdk(client)
  const host = await parley.host(factory, { clock, log: (entry) => log.push(entry), ...options })
  onTestFinished(async () => {
    // Handlers that ignore their signal are waited for until their grace has passed.
    const ticking = setInterval(() => clock.advance(5), 5)
    await host.close().finally(() => clearInterval(ticking))
  })
  const disposals = () => log.filter(({ event }) => event === 'disposed').map(({ about, why }) => [about, why])
  const logged = (wanted) => log.filter(({ event }) => event === wanted).map(({ why }) => why)
  return { parley, host, clock, log, logged, disposals }
}

/** A server with three agents. */
export async function team() {
  const parley = await startParley()
  const [architect, coder, expert] = await parley.admin.agents('Architect', 'Dir-Code', 'Expert')
  return { parley, admin: parley.admin, architect, coder, expert }
}

export const echo = () => (turn) => `re ${turn.content}`

/** A promise that a test resolves when it chooses. */
export function latch() {
  let open
  const opened = new Promise((resolve) => (open = resolve))
  return { open, opened }
}

export function aborted(signal: AbortSignal) {
  return new Promise((_, reject) => {
    if (signal.aborted) reject(signal.reason)
    signal.addEventListener('abort', () => reject(signal.reason))
  })
}

/** A thread's messages as "sender TYPE content". */
export async function transcript(client, thread) {
  const { messages } = await client.thread(thread, 'messages(first: 500) { nodes { type content from { name } } }')
  return messages.nodes.map(({ from, type, content }) => `${from.name} ${type} ${content}`)
}

export const lastOf = async (client, thread) => (await transcript(client, thread)).at(-1)
