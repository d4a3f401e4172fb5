import { setTimeout as pause } from 'node:timers/promises'
import pg from 'pg'
import type { Cluster, Node } from './cluster.js'
import type { Worker } from './crew.js'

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
  async 'black-hole Redis'({ cluster: { proxy }, lasting, timeDelivery }) {
    proxy.blackHole()
    await Promise.all([lasting(), timeDelivery()])
    proxy.heal()
  },
  'restart PostgreSQL': (scene) => restartPostgres(scene, 'SIGINT'),
  'crash PostgreSQL': (scene) => restartPostgres(scene, 'SIGQUIT'),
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

/** Draws without putting back, so that even a short run meets every kind. */
export function deckOf(faults: object, random: () => number): () => string {
  const deck: string[] = []
  return () => {
    if (deck.length === 0) deck.push(...Object.keys(faults))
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

async function freezeHoldingLock({ postgres }: Cluster, { name, process: { child } }: Node): Promise<void> {
  const client = new pg.Client(postgres.url)
  await client.connect()
  try {
    for (let attempt = 0; attempt < 2000; attempt++) {
      child.kill('SIGSTOP')
      // Whatever it had already sent, a COMMIT perhaps, has to arrive before the answer means anything.
      await pause(10)
      if ((await client.query(HOLDS_LOCK, [name])).rowCount) return
      child.kill('SIGCONT')
      await pause(1 + (attempt % 17))
    }
    throw new Error(`The node ${name} was never caught holding the lock.`)
  } finally {
    await client.end()
  }
}
