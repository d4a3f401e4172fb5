// Other people's programs, against which some tests run.
import { spawnSync } from 'node:child_process'
import { findPgBouncer, findProgram } from './services.js'

export const PYTHON = process.env.PARLEY_TEST_PYTHON ?? 'python3'

const PEERS = [
  { file: 'test/cluster/pgbouncer.test.ts', needs: 'PgBouncer', found: findPgBouncer },
  { file: 'test/cluster/certificates.test.ts', needs: 'openssl', found: () => findProgram('openssl') },
  {
    file: 'test/process/python-gql.test.ts',
    needs: 'a Python with gql, aiohttp and websockets, which PARLEY_TEST_PYTHON can name,',
    found: () => spawnSync(PYTHON, ['-c', 'import gql, aiohttp, websockets']).status === 0,
  },
]

/** The test files whose program is missing. CI may leave nothing out. */
export function filesWithoutPeers(): string[] {
  // The configuration is loaded once for each project.
  if (process.env.PARLEY_TEST_LEFT_OUT === undefined && process.env.CI !== 'true')
    console.warn("Left out: the Python SDK's tests, because python/check.sh runs them.")
  process.env.PARLEY_TEST_LEFT_OUT ??= PEERS.filter(({ found }) => !found())
    .map(({ file, needs }) => {
      if (process.env.CI === 'true') throw new Error(`CI may leave no test out, but ${needs} could not be found.`)
      console.warn(`Left out: ${file}, because ${needs} could not be found.`)
      return file
    })
    .join(' ')
  return process.env.PARLEY_TEST_LEFT_OUT.split(' ').filter(Boolean)
}
