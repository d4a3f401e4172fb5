import type { Connection } from './connection.js'
import type { Abortable } from '../base/types.js'

export const EXPORT_FORMATS = ['jsonl', 'markdown', 'agent_chat', 'consultations'] as const

export type ExportFormat = (typeof EXPORT_FORMATS)[number]

/** With neither `thread` nor `run`, all that the actor sees of the workspace. */
export interface ExportOptions extends Abortable {
  /** A thread's id. */
  thread?: string
  /** A run's key. */
  run?: string
  /** `jsonl`, which imports again, unless given. The last two are the audit logs. */
  format?: ExportFormat
  /** For an audit log: only the lines from this time on. */
  since?: Date
}

export function readExport(
  connection: Connection,
  { thread, run, format, since, signal }: ExportOptions,
  retry = true,
): AsyncGenerator<Uint8Array, void> {
  const query = new URLSearchParams()
  for (const [name, value] of Object.entries({ thread, run, format, since: since?.toISOString() }))
    if (value !== undefined) query.set(name, value)
  return connection.stream(`/export?${query.toString()}`, { signal, retry })
}
