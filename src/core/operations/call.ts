import type { Clock } from '../../base/clock.js'
import type { Log } from '../../base/log.js'
import { Pacer } from '../../base/pacer.js'
import type { Bus } from '../../live/bus.js'
import type { Database } from '../../store/database.js'
import type { Find } from '../../store/find.js'
import type { Reader } from '../../store/models.js'
import { Writer } from '../../store/writer.js'
import type { Limits } from '../input/limits.js'
import type { Caller } from './caller.js'

/** What any rule may use. One that needs more says so in its type, as those that write or wait do. */
export interface Reads {
  reader: Reader
  find: Find
  clock: Clock
  limits: Limits
  pacer: Pacer
}

/** One caller's request. */
export interface Call extends Reads {
  caller: Caller
}

/** What the server opens before it assembles anything. Each part names those that it is handed. */
export interface Platform extends Reads {
  /** For the store's own queries. Rules hold no SQL. */
  database: Database
  writer: Writer
  bus: Bus
  log: Log
}

export type Needs<Name extends keyof Platform> = Pick<Platform, Name>
