import { call, mutate, mutationText, register, startWork, times } from './api.js'
import { fill } from './corpus.js'
import { alternate, atMost, figure, timings, type Backend, type Finding } from './measure.js'
import { timeSearches } from './search.js'
import { ADMIN_TOKEN, startParley, type Running } from './servers.js'
import { text } from './texts.js'

const SIZES = [100_000, 1_000_000]
/** One message in this many is sent, so that the log, an inbox and one thread grow with the rest. The others are imported. */
const SENT_ONE_IN = 5
const BATCH = 500
const ROUNDS = 9
const CALLS = 100
const SEND = mutationText('sendMessage', 'message { id sequence }')
const MESSAGE = 'id content createdAt from { name }'

/** Fills a server, and gives the operations to time on it. */
async function prepare({ url }: Running, size: number): Promise<Record<string, () => Promise<unknown>>> {
  const sent = size / SENT_ONE_IN
  await fill(url, size - sent)
  const parent = await register(url, 'Parent')
  const { token, threadId } = await startWork(url, parent, 'Child')
  for (let i = 0; i < sent; i += BATCH)
    await mutate(url, token, 'sendMessages', {
      messages: times(BATCH, () => ({ threadId, type: 'CHAT', content: text() })),
    })
  return {
    send: () => call(url, token, SEND, { input: { threadId, type: 'CHAT', content: text() } }),
    inbox: () =>
      call(url, parent, `{ inbox { nodes { id event { ... on MessageEvent { message { ${MESSAGE} } } } } } }`),
    'thread list': () => call(url, ADMIN_TOKEN, '{ threads(last: 50) { nodes { id title status child { name } } } }'),
    "an agent's thread list": () => call(url, token, '{ threads(last: 50) { nodes { id title status } } }'),
    'last page of a thread': () =>
      call(
        url,
        token,
        `query ($threadId: ID!) { thread(id: $threadId) { messages(last: 50) { nodes { ${MESSAGE} } } } }`,
        {
          threadId,
        },
      ),
  }
}

/** Two servers, one with ten times the other's history, in alternating rounds. */
export async function scale(backend: Backend): Promise<Finding[]> {
  const servers = await Promise.all(SIZES.map(async () => startParley(await backend())))
  try {
    const sides = await Promise.all(servers.map((server, i) => prepare(server, SIZES[i]!)))
    const findings: Finding[] = []
    for (const name of Object.keys(sides[0]!)) {
      const [small, large] = await alternate(sides, ROUNDS, (side) => timings(CALLS, side[name]!))
      const detail = `${figure(large)} ms against ${figure(small)} ms`
      findings.push(atMost(`${name}, at 1,000,000 messages against 100,000`, large / small, 'times', 1.2, detail))
    }
    return [...findings, ...(await timeSearches(servers[1]!.url))]
  } finally {
    await Promise.all(servers.map((server) => server.stop()))
  }
}
