import { availableParallelism } from 'node:os'
import { resolve } from 'node:path'
import { defineConfig } from 'vitest/config'
import { chooseBackends } from './test/support/backends.js'
import { browserFolders } from './test/support/chromium.js'
import { filesWithoutPeers } from './test/support/peers.js'

const backends = chooseBackends()

/** Most of a test's code runs too briefly to repay the optimising compiler, and no core is free to collect garbage. */
const V8_FLAGS = [
  '--always-sparkplug',
  '--no-turbo-inlining',
  '--no-flush-bytecode',
  '--max-semi-space-size=64',
  '--single-threaded-gc',
]
// Later Nodes lack this flag.
if (process.version.startsWith('v20.')) V8_FLAGS.push('--interrupt-budget=600000')

const FOLDERS = { sqlite: ['api', 'cli', 'process', 'sdk', 'unit'], postgresql: ['api', 'cluster'] }

const project = (name: string, backend: string, folders: string[]) => ({
  extends: true as const,
  test: { name, include: folders.map((folder) => `test/${folder}/**/*.test.ts`), provide: { backend } },
})

export default defineConfig({
  resolve: {
    alias: [
      // Vite would load graphql's ES build for the tests, and Node its CommonJS build for everything else.
      { find: /^graphql$/, replacement: 'graphql/index.js' },
      // Node loads the compiled source itself. Through Vite, each use of an import is a call, and the server runs slower.
      { find: /^(\.\.\/)+src(?=\/)/, replacement: resolve(import.meta.dirname, '.compiled') },
    ],
  },
  test: {
    globalSetup: [
      'test/support/build.ts',
      ...(backends.includes('postgresql') ? ['test/support/global-setup.ts'] : []),
    ],
    server: { deps: { external: [/\/\.compiled\//] } },
    forceRerunTriggers: ['**/src/**'],
    // Loading and warming the server costs seconds, so files share a worker. Each test still gets a server of its own.
    isolate: false,
    execArgv: V8_FLAGS,
    exclude: filesWithoutPeers(),
    // One more than there are cores, since tests of processes spend much of their time waiting for a lease or a signal.
    maxWorkers: availableParallelism() + 1,
    testTimeout: 120_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000, interval: 30 } },
    projects: [
      // Projects start in the order of their names, and this one file is the longest.
      ...(backends.includes('sqlite') ? browserFolders().map((name) => project(name, 'sqlite', [name])) : []),
      // What a request may hold, and the form of its answer, are the same on either database, so one is enough.
      ...backends.map((name, i) => project(name, name, [...FOLDERS[name], ...(i === 0 ? ['requests'] : [])])),
    ],
  },
})
