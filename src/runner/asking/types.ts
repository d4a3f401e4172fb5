// What the other files of this folder are given, and what they give.
import type { Program } from '../driver.js'
import type { Environment } from '../executable.js'

export interface Place {
  program: Program
  cwd: string
  /** The private folder of this process, which the agent cannot edit. */
  folder: string
}

/** What is added to an agent's process and to its session. */
export interface Asking {
  env?: Environment
  flags?: string[]
  meta?: Record<string, unknown>
}
