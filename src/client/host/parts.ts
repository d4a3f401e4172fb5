import type { Connection } from '../connection/connection.js'
import type { Factory, Settings } from './options.js'
import type { Pool } from './pool.js'

/** What the lanes and turns of one host share. */
export interface HostParts {
  agent: string
  connection: Connection
  factory: Factory
  pool: Pool
  settings: Settings
  /** The ids of chat messages that a turn took as its answer, until they leave the inbox. They get no turn. */
  answers: Set<string>
}
