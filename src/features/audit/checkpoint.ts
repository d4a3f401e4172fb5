// How far the audit logs have got. It lies beside their folder, so that clearing that out does not bring old lines back.
import { readFile, rename, writeFile } from 'node:fs/promises'
import type { EventStamp } from '../../store/audit/places.js'
import type { AuditLogName } from './lines.js'

/** Where one log's file ended. Whatever lies past that was written after the checkpoint. */
export interface FileEnd {
  inode: string
  size: number
  /** The number of the latest rotated file. */
  rotations: number
}

export interface Progress {
  file: FileEnd
  /** By workspace id: the last event that has been dealt with. */
  places: Record<string, EventStamp>
}

export type Checkpoint = Record<AuditLogName, Progress>

export function emptyCheckpoint(): Checkpoint {
  const start = (): Progress => ({ file: { inode: '', size: 0, rotations: 0 }, places: {} })
  return { agent_chat: start(), consultations: start() }
}

/** Undefined if the file is there but is no checkpoint. */
export async function readCheckpoint(path: string): Promise<Checkpoint | undefined> {
  try {
    const saved = JSON.parse(await readFile(path, 'utf8')) as Checkpoint | null
    return saved && isProgress(saved.agent_chat) && isProgress(saved.consultations) ? saved : undefined
  } catch (error) {
    if (error instanceof SyntaxError) return undefined
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return emptyCheckpoint()
    throw error
  }
}

function isProgress(saved: Partial<Progress> | undefined): boolean {
  if (!saved?.file || !saved.places) return false
  const numbers = Object.values(saved.places).flatMap((place: EventStamp | null) => [place?.position, place?.at])
  return [saved.file.size, saved.file.rotations, ...numbers].every(Number.isSafeInteger)
}

export async function writeCheckpoint(path: string, checkpoint: Checkpoint): Promise<void> {
  await writeFile(`${path}.new`, `${JSON.stringify(checkpoint)}\n`, { mode: 0o600, flush: true })
  await rename(`${path}.new`, path)
}
