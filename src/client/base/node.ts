// The little that the SDK uses of Node, where it runs there.

interface Modules {
  'node:os': { hostname(): string }
  'node:worker_threads': {
    Worker: new (code: string, options: object) => { postMessage(message: unknown): void; unref(): void }
  }
  'node:timers': { setInterval(tick: () => void, ms: number): { unref(): void } }
}

interface Process {
  pid: number
  env?: Record<string, string | undefined>
  getBuiltinModule?(name: string): unknown
}

/** Undefined in a browser. */
export const nodeProcess = (globalThis as { process?: Process }).process

/** Loads a module without an import, which a bundler for browsers would refuse. */
export function nodeModule<Name extends keyof Modules>(name: Name): Modules[Name] | undefined {
  return nodeProcess?.getBuiltinModule?.(name) as Modules[Name] | undefined
}
