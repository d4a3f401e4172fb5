// Throwaway PostgreSQL and Redis servers on free loopback ports.
import { execFileSync, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { chownSync, copyFileSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import pg from 'pg'

export function findProgram(name: string, ...preferred: string[]) {
  return [...preferred, ...(process.env.PATH ?? '').split(delimiter)]
    .map((folder) => join(folder, name))
    .find(existsSync)
}

/** Debian keeps PostgreSQL's server programs off the PATH. */
export function postgresProgram(name: string) {
  const root = '/usr/lib/postgresql'
  const versions = existsSync(root) ? readdirSync(root).sort((a, b) => Number(b) - Number(a)) : []
  return findProgram(name, ...versions.map((version) => join(root, version, 'bin')))
}

export function missingPrograms() {
  return [...(postgresProgram('initdb') ? [] : ['PostgreSQL']), ...(findProgram('redis-server') ? [] : ['Redis'])]
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as { port: number }
  await new Promise((resolve) => server.close(resolve))
  return port
}

/** A server process that can be stopped and started again on the same port and data. */
function service(program: string, args: string[], ready: RegExp, options = {}) {
  let child
  return {
    get pid(): number {
      return child.pid
    },
    async start() {
      child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] })
      let output = ''
      await new Promise<void>((resolve, reject) => {
        const read = (data) => ready.test((output = (output + data).slice(-4000))) && resolve()
        child.stdout.on('data', read)
        child.stderr.on('data', read)
        child.once('exit', () => reject(new Error(`${program} ended before it was ready:\n${output}`)))
      })
    },
    async kill(signal: NodeJS.Signals) {
      if (child.exitCode !== null || child.signalCode !== null) return
      child.kill(signal)
      await once(child, 'exit')
    },
  }
}

/** A new folder, and how to run a server in it. PostgreSQL and PgBouncer refuse to run as root. */
function serverHome() {
  const folder = mkdtempSync(join(tmpdir(), 'parley-pg-'))
  const options: { cwd: string; env: object; uid?: number; gid?: number } = {
    cwd: folder,
    env: { ...process.env, LC_ALL: 'C' },
  }
  if (process.getuid?.() === 0) {
    const idOf = (flag: string) => Number(execFileSync('id', [flag, 'nobody']))
    Object.assign(options, { uid: idOf('-u'), gid: idOf('-g') })
    chownSync(folder, options.uid, options.gid)
  }
  return { folder, options }
}

/** `kill('SIGINT')` is a fast shutdown, and `kill('SIGQUIT')` a crash. Tests that crash nothing can do without `durable`. */
export async function startPostgres({ durable = true, certificate = undefined } = {}) {
  const { folder, options } = serverHome()
  const data = join(folder, 'data')
  execFileSync(postgresProgram('initdb'), ['-D', data, '-U', 'parley', '-A', 'trust', '-E', 'UTF8', '--no-sync'], {
    ...options,
    stdio: 'pipe',
  })
  const port = await freePort()
  const settings = [
    'listen_addresses=127.0.0.1',
    `port=${port}`,
    'unix_socket_directories=',
    'max_connections=300',
    ...(durable ? [] : ['fsync=off', 'full_page_writes=off']),
  ]
  if (certificate) {
    copyFileSync(certificate.certFile, join(data, 'server.crt'))
    writeFileSync(join(data, 'server.key'), certificate.key, { mode: 0o600 })
    if (options.uid) chownSync(join(data, 'server.key'), options.uid, options.gid)
    settings.push('ssl=on')
  }
  const server = service(
    postgresProgram('postgres'),
    ['-D', data, ...settings.flatMap((one) => ['-c', one])],
    /ready to accept connections/,
    options,
  )
  await server.start()
  return Object.assign(server, {
    port,
    url: `postgresql://parley@127.0.0.1:${port}/postgres`,
    async stop() {
      await server.kill('SIGQUIT')
      rmSync(folder, { recursive: true, force: true })
    },
  })
}

export const findPgBouncer = () => findProgram('pgbouncer', '/usr/sbin')

/** In front of every database of a server. It has few connections, so that its clients often get each other's. */
export async function startPgBouncer(serverUrl: string, mode = 'transaction') {
  const { folder, options } = serverHome()
  const port = await freePort()
  const lines = [
    '[databases]',
    `* = host=127.0.0.1 port=${new URL(serverUrl).port} user=parley`,
    '[pgbouncer]',
    'listen_addr = 127.0.0.1',
    `listen_port = ${port}`,
    'unix_socket_dir =',
    'auth_type = any',
    `pool_mode = ${mode}`,
    `default_pool_size = ${mode === 'session' ? 40 : 6}`,
    'server_round_robin = 1',
  ]
  writeFileSync(join(folder, 'pgbouncer.ini'), lines.join('\n'))
  const server = service(findPgBouncer(), ['pgbouncer.ini'], /process up/, options)
  await server.start()
  return {
    url: `postgresql://parley@127.0.0.1:${port}/postgres`,
    async stop() {
      await server.kill('SIGKILL')
      rmSync(folder, { recursive: true, force: true })
    },
  }
}

export async function startRedis() {
  const port = await freePort()
  const args = ['--bind', '127.0.0.1', '--port', String(port), '--save', '', '--appendonly', 'no']
  const server = service(findProgram('redis-server'), args, /Ready to accept connections/, { cwd: tmpdir() })
  await server.start()
  return Object.assign(server, { port, url: `redis://127.0.0.1:${port}`, stop: () => server.kill('SIGKILL') })
}

/** The address of a new, empty database on a PostgreSQL server. */
export async function createDatabaseOn(serverUrl: string) {
  const name = `test_${randomUUID().replaceAll('-', '')}`
  const client = new pg.Client(serverUrl)
  await client.connect()
  await client.query(`CREATE DATABASE ${name}`).finally(() => client.end())
  return serverUrl.replace(/[^/]+$/, name)
}
