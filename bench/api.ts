// A lean GraphQL client, so that the load generator is not what is being measured.
import { Agent, request } from 'node:http'
import { setTimeout as pause } from 'node:timers/promises'
import { ADMIN_TOKEN } from './servers.js'

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- each caller knows the shape that it asked for
export type Data = any

export class Refused extends Error {
  constructor(
    message: string,
    readonly code: string,
    readonly retryable: boolean,
  ) {
    super(message)
  }
}

const agent = new Agent({ keepAlive: true, maxFreeSockets: Infinity })

export function call(
  url: string,
  token: string,
  query: string,
  variables: object = {},
  timeout = 60_000,
): Promise<Data> {
  return new Promise((resolve, reject) => {
    const headers = { 'content-type': 'application/json', authorization: `Bearer ${token}` }
    const req = request(`${url}/graphql`, { method: 'POST', agent, headers, timeout }, (res) => {
      let body = ''
      res.setEncoding('utf8').on('data', (chunk) => (body += chunk))
      res.on('error', reject).on('end', () => {
        const { data, errors } = JSON.parse(body)
        if (errors) reject(new Refused(errors[0].message, errors[0].extensions?.code, errors[0].extensions?.retryable))
        else resolve(data)
      })
    })
    req.on('timeout', () => req.destroy(new Error('No answer in time'))).on('error', reject)
    req.end(JSON.stringify({ query, variables }))
  })
}

export function mutationText(name: string, selection: string): string {
  return `mutation ($input: ${name.charAt(0).toUpperCase()}${name.slice(1)}Input!) { ${name}(input: $input) { ${selection} } }`
}

export async function mutate(
  url: string,
  token: string,
  name: string,
  input: object,
  selection = '__typename',
): Promise<Data> {
  return (await call(url, token, mutationText(name, selection), { input }))[name]
}

/** Registers an agent, and resolves to its token. */
export async function register(url: string, name: string): Promise<string> {
  return (await mutate(url, ADMIN_TOKEN, 'registerAgent', { name }, 'token')).token
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index))
}

/** Makes so many things, fifty at a time. */
export async function inBatches<T>(count: number, make: (index: number) => Promise<T>): Promise<T[]> {
  const made: T[] = []
  while (made.length < count)
    made.push(...(await Promise.all(times(Math.min(50, count - made.length), (i) => make(made.length + i)))))
  return made
}

/** A thread from a parent to an agent of its own. */
export async function startWork(
  url: string,
  parent: string,
  child: string,
): Promise<{ token: string; threadId: string }> {
  const token = await register(url, child)
  const { thread } = await mutate(url, parent, 'createThread', { task: { child, content: 'Work' } }, 'thread { id }')
  return { token, threadId: thread.id }
}

/** A gauge of the server's /metrics. */
export async function gauge(url: string, name: string): Promise<number> {
  const response = await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${ADMIN_TOKEN}` } })
  return Number(new RegExp(`^${name} (.+)$`, 'm').exec(await response.text())![1])
}

export async function megabytes(url: string): Promise<number> {
  return (await gauge(url, 'process_resident_memory_bytes')) / 1e6
}

export async function untilSubscribed(url: string, count: number): Promise<void> {
  for (let tries = 0; (await gauge(url, 'parley_subscribers')) !== count; tries++) {
    if (tries === 600) throw new Error(`The server never had ${count} subscribers.`)
    await pause(100)
  }
}
