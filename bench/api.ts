// A lean GraphQL client, so that the load generator is not what is being measured.
import { Agent, request } from 'node:http'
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

const agent = new Agent({ keepAlive: true })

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
