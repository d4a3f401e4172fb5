import type { DatabaseOptions } from './database.js'

interface Client {
  $disconnect(): Promise<void>
}

interface OnDemand<T> {
  client: T
  close(): Promise<void>
}

/** A Prisma client is slow to make, and passing messages needs none. So this one is made when it is first used. */
export function onDemand<T extends Client>(make: () => T): OnDemand<T> {
  let made: T | undefined
  const real = (): T => (made ??= make())
  return {
    client: new Proxy({} as T, { get: (_, key) => real()[key as keyof T], has: (_, key) => key in real() }),
    close: async () => made?.$disconnect(),
  }
}

/** Client options and wiring that report each query, when somebody asks for that. */
export function observed<T>({ onQuery }: DatabaseOptions, create: (log: { emit: 'event'; level: 'query' }[]) => T): T {
  const client = create(onQuery ? [{ emit: 'event', level: 'query' }] : [])
  const emitter = client as { $on(level: 'query', listener: (event: { query: string }) => void): void }
  if (onQuery) emitter.$on('query', ({ query }) => onQuery(query))
  return client
}
