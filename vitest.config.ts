import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'
import { chooseBackends } from './test/support/backends.js'
import { browserFolders } from './test/support/chromium.js'
import { filesWithoutPeers } from './test/support/peers.js'

const backends = chooseBackends()

const project = (name: string, backend: string, folders: string[]) => ({
  extends: true as const,
  test: { name, include: folders.map((folder) => `test/${folder}/**/*.test.ts`), provide: { backend } },
})

export default defineConfig({
  // Vite would load graphql's ES build for the source, and Node its CommonJS build for the libraries.
  resolve: { alias: [{ find: /^graphql$/, replacement: 'graphql/index.js' }] },
  test: {
    globalSetup: backends.includes('postgresql') ? ['test/support/global-setup.ts'] : [],
    // Loading and warming the server costs seconds, so files share a worker. Each test still gets a server of its own.
    isolate: false,
    exclude: filesWithoutPeers(),
    // One more than there are cores, since tests of processes spend much of their time waiting for a lease or a signal.
    maxWorkers: availableParallelism() + 1,
    testTimeout: 120_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000, interval: 30 } },
    projects: [
      // Projects start in the order of their names, and this one file is the longest.
      ...(backends.includes('sqlite') ? browserFolders().map((name) => project(name, 'sqlite', [name])) : []),
      ...(backends.includes('sqlite') ? [project('sqlite', 'sqlite', ['api', 'cli', 'process', 'sdk', 'unit'])] : []),
      ...(backends.includes('postgresql') ? [project('postgresql', 'postgresql', ['api', 'cluster'])] : []),
    ],
  },
})
