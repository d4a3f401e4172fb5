import { hash, randomFillSync } from 'node:crypto'
import { systemClock } from './clock.js'

export type IdPrefix =
  | 'wsp'
  | 'agt'
  | 'per'
  | 'tok'
  | 'acc'
  | 'cap'
  | 'thr'
  | 'par'
  | 'msg'
  | 'att'
  | 'ask'
  | 'brd'
  | 'stg'
  | 'inb'
  | 'clm'
  | 'whk'
  | 'atp'
  | 'job'

const ALPHABET = '0123456789abcdefghjkmnpqrstvwxyz'
const COUNTER_LIMIT = 36 ** 3
const pool = Buffer.alloc(4096)
let used = pool.length
let lastTime = 0
let counter = 0

/** 50 random bits as ten characters. */
export function randomMark(): string {
  if (used + 10 > pool.length) {
    randomFillSync(pool)
    used = 0
  }
  let mark = ''
  for (let i = 0; i < 10; i++) mark += ALPHABET.charAt(pool.readUInt8(used++) & 31)
  return mark
}

/** Ids of one kind sort by when they were made: lists page by them, and inserts append to the index. */
export function newId(prefix: IdPrefix): string {
  const now = systemClock.now()
  if (now > lastTime || ++counter === COUNTER_LIMIT) {
    lastTime = Math.max(now, lastTime + 1)
    counter = 0
  }
  return `${prefix}_${lastTime.toString(36).padStart(9, '0')}${counter.toString(36).padStart(3, '0')}${randomMark()}`
}

/** For a row that is known by a name: the same text always gives the same id. */
export function hashedId(prefix: 'run' | 'wfl' | 'wrk', text: string): string {
  return `${prefix}_${hash('sha256', text, 'hex').slice(0, 22)}`
}

/** The random end of an id. */
export function markOf(id: string): string {
  return id.slice(-10)
}

export function prefixOf(id: string): string {
  return id.slice(0, Math.max(0, id.indexOf('_')))
}

/** Oldest first. */
export function byId(a: { id: string }, b: { id: string }): number {
  return a.id < b.id ? -1 : 1
}
