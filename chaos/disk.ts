// A file system that can really be full: a tmpfs in a user namespace, which needs no privilege. It is mounted for one
// process alone and goes with it. PostgreSQL reaches it through that process's /proc entry.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { statSync } from 'node:fs'
import { createInterface } from 'node:readline'
import pg from 'pg'

/** A tmpfs cannot be made smaller than its files, which may grow meanwhile. */
const KEEPER = `size() { mount -t tmpfs -o "$1" chaos /tmp; }
fill() { size "remount,size=$(df -B1 --output=used /tmp | tail -n 1 | tr -d ' ')"; }
size size=25%,mode=700 && size remount,size=25% && echo ready || exit
while read -r order; do
  if [ "$order" = fill ]; then
    for try in $(seq 100); do fill && break; done || exit
  else
    size remount,size=25% || exit
  fi
  echo done
done`

export interface Disk {
  fill(): Promise<void>
  free(): Promise<void>
}

/** Moves the log of events, to which nearly every write adds, onto such a disk. Undefined where that is not allowed. */
export async function giveOwnDisk(postgres: { pid: number; url: string }): Promise<Disk | undefined> {
  if (process.platform !== 'linux') return undefined
  const { uid, gid } = statSync(`/proc/${postgres.pid}`)
  const keeper = spawn('unshare', ['--map-root-user', '--mount', 'sh', '-c', KEEPER], {
    uid,
    gid,
    cwd: '/',
    stdio: ['pipe', 'pipe', 'ignore'],
  })
  const lines = createInterface(keeper.stdout)
  const ended = once(keeper, 'close').catch(() => {})
  const answers = (): Promise<unknown> => Promise.race([once(lines, 'line'), ended.then(() => false)])
  if (!(await answers())) return undefined

  const client = new pg.Client(postgres.url)
  await client.connect()
  try {
    await client.query(`CREATE TABLESPACE own LOCATION '/proc/${keeper.pid}/root/tmp'`)
  } catch {
    keeper.stdin.end()
    await client.end()
    return undefined
  }
  await client.query('ALTER TABLE "Event" SET TABLESPACE own').finally(() => client.end())

  async function order(text: string): Promise<void> {
    keeper.stdin.write(`${text}\n`)
    if (!(await answers())) throw new Error(`The disk did not ${text}.`)
  }
  return { fill: () => order('fill'), free: () => order('free') }
}
