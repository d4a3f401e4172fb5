import { setTimeout as pause } from 'node:timers/promises'
import pg from 'pg'
import { BACKOFF_MS } from '../src/store/faults.js'
import type { OwnClock } from './clocks.js'
import type { Cluster, Node } from './cluster.js'
import type { Worker } from './crew.js'
import { announce } from './findings.js'
import { options } from './options.js'

/** Past every lease, idle time and deadline of a task. */
const JUMP_MS = 2 * 86_400_000
const CATCHING_MS = 3000
/** What PostgreSQL says when it has committed a transaction, or a batch that was one statement. */
const COMMITTED = ['COMMIT', 'INSERT 0 1'].map((tag) => `${tag}\0Z\0\0\0\x05I`)

export const FILL_THE_DISK = "fill PostgreSQL's disk"

export interface Scene {
  cluster: Cluster
  victim: Node
  /** Resolves when the fault has lasted long enough. */
  lasting(): Promise<unknown>
  /** Measures delivery from one node to the other. */
  timeDelivery(): Promise<void>
}

/** Each resolves when its fault has ended. */
export const FAULTS: Record<string, (scene: Scene) => Promise<void>> = {
  'kill -9 a node': ({ victim, lasting }) => victim.restart('SIGKILL', lasting),
  'drain a node': ({ victim, lasting }) => victim.restart('SIGTERM', lasting),
  async 'freeze a node that holds the lock'({ cluster, victim, lasting }) {
    try {
      await freezeHoldingLock(cluster, victim)
      // Twice as long, so that some freezes outlast the database's patience and some do not.
      await lasting()
      await lasting()
    } finally {
      victim.process.child.kill('SIGCONT')
    }
  },
  async 'kill Redis'({ cluster: { redis }, lasting, timeDelivery }) {
    await redis.kill('SIGKILL')
    await Promise.all([lasting(), timeDelivery()])
    await redis.start()
  },
  async 'black-hole Redis'({ cluster: { redisProxy }, lasting, timeDelivery }) {
    redisProxy.blackHole()
    await Promise.all([lasting(), timeDelivery()])
    redisProxy.heal()
  },
  'restart PostgreSQL': (scene) => restartPostgres(scene, 'SIGINT'),
  'crash PostgreSQL': (scene) => restartPostgres(scene, 'SIGQUIT'),
  async [FILL_THE_DISK]({ cluster: { disk }, lasting }) {
    await disk!.fill()
    await lasting()
    await disk!.free()
  },
  "set a node's clock ahead": ({ victim, lasting }) => jump(victim.clock, JUMP_MS, lasting),
  "set a node's clock back": ({ victim, lasting }) => jump(victim.clock, -JUMP_MS, lasting),
  async 'lose the answers to commits'({ cluster: { postgresProxy }, lasting }) {
    // The node finds out by itself what became of these.
    postgresProxy.loseAnswers(isCommitted)
    await lasting()
    // It cannot find out about this one, so its clients try the other node.
    await new Promise<void>((resolve) => {
      postgresProxy.loseAnswers((answer) => isCommitted(answer) && (resolve(), true))
      setTimeout(resolve, 1000)
    })
    postgresProxy.loseAnswers(() => true)
    await pause(BACKOFF_MS.reduce((total, ms) => total + ms, 200))
    postgresProxy.loseAnswers()
  },
}

export interface WorkerScene {
  victim: Worker
  lasting(): Promise<unknown>
  /** Resolves when the victim's lease must have run out. */
  pastLease(): Promise<unknown>
}

export const KILL_A_WORKER = 'kill -9 a worker'

export const WORKER_FAULTS: Record<string, (scene: WorkerScene) => Promise<void>> = {
  [KILL_A_WORKER]: ({ victim, lasting }) => victim.restart('SIGKILL', lasting),
  'stop a worker': ({ victim, lasting }) => victim.restart('SIGTERM', lasting),
  async 'freeze a worker past its lease'({ victim: { child }, pastLease }) {
    child.kill('SIGSTOP')
    await pastLease()
    child.kill('SIGCONT')
  },
  async 'cut a worker off past its lease'({ victim: { proxy }, pastLease }) {
    proxy.blackHole()
    await pastLease()
    proxy.heal()
  },
}

/** A worker's clock is wrong through every other fault that it meets, by turns ahead and behind. */
export function withWrongClock(round: number, { clock }: Worker, fault: () => Promise<void>): Promise<void> {
  return jump(clock, [JUMP_MS, 0, -JUMP_MS, 0][round % 4]!, fault)
}

/** Setting it right again is a jump the other way. */
async function jump(clock: OwnClock, ms: number, meanwhile: () => Promise<unknown>): Promise<void> {
  clock.set(ms)
  await meanwhile()
  clock.set(0)
}

function isCommitted(answer: Buffer): boolean {
  return COMMITTED.some((words) => answer.includes(words))
}

/** The names that have the word of `--only` in them, or all if none has. */
export function picked(names: string[]): string[] {
  const matching = names.filter((name) => name.includes(options.only ?? ''))
  return matching.length > 0 ? matching : names
}

/** Draws without putting back, so that even a short run meets every kind. */
export function deckOf(names: string[], random: () => number): () => string {
  const deck: string[] = []
  return () => {
    if (deck.length === 0) deck.push(...names)
    return deck.splice(Math.floor(random() * deck.length), 1)[0]!
  }
}

async function restartPostgres({ cluster: { postgres }, lasting }: Scene, signal: NodeJS.Signals): Promise<void> {
  await postgres.kill(signal)
  await lasting()
  await postgres.start()
}

/** A transaction has an id from the moment that it locks the workspace's row. */
const HOLDS_LOCK = `SELECT 1 FROM pg_stat_activity WHERE application_name = $1 AND state = 'idle in transaction' AND backend_xid IS NOT NULL`

/** A busy machine can make that moment hard to catch. The node is then frozen wherever it is. */
async function freezeHoldingLock({ postgres }: Cluster, { name, process: { child } }: Node): Promise<void> {
  const client = new pg.Client(postgres.url)
  await client.connect()
  try {
    for (let attempt = 0, end = performance.now() + CATCHING_MS; ; attempt++) {
      child.kill('SIGSTOP')
      // Whatever it had already sent, a COMMIT perhaps, has to arrive before the answer means anything.
      await pause(10)
      if ((await client.query(HOLDS_LOCK, [name])).rowCount) return
      if (performance.now() > end) return announce(`   ${name} was frozen without the lock`)
      child.kill('SIGCONT')
      await pause(1 + ((attempt * 7) % 50))
    }
  } finally {
    await client.end()
  }
}
