// An import belongs to the tab, which reads its files, and goes on whichever page is showing.
import type { Connection } from '../../client/connection/connection.js'
import { importFiles } from '../../client/connection/import.js'
import type { ImportReport } from '../../import/import.js'
import { refreshNow } from '../api/cache.js'
import { session } from '../api/session.js'
import { Watched } from '../api/stored.js'

interface Importing {
  files: File[]
  agent: string
  fromWorkspace: string
  running?: boolean
  dryRun?: boolean
  share?: number
  report?: ImportReport
  error?: Error
  /** It has ended, and the person has yet to see how. */
  unseen?: boolean
}

const BLANK: Importing = { files: [], agent: '', fromWorkspace: '' }

export const importing = new Watched(BLANK)
let controller: AbortController | undefined

export function changeImport(changes: Partial<Importing>): void {
  importing.set({ ...importing.get(), ...changes })
}

export function stopImport(): void {
  controller?.abort(new Error('Stopped. What was loaded stays, and importing again loads the rest.'))
}

export async function startImport(connection: Connection, dryRun: boolean): Promise<void> {
  const { files, agent, fromWorkspace } = importing.get()
  const own = (controller = new AbortController())
  const note = (changes: Partial<Importing>): void => void (own === controller && changeImport(changes))
  const warn = (event: Event): void => event.preventDefault()
  if (!dryRun) addEventListener('beforeunload', warn)
  importing.set({ files, agent, fromWorkspace, running: true, dryRun })
  const outcome = await importFiles(connection, files, {
    dryRun,
    agent: agent.trim() || undefined,
    fromWorkspace: fromWorkspace.trim() || undefined,
    signal: own.signal,
    onProgress: (report, share) => note({ report, share }),
  }).then(
    (report) => ({ report }),
    (error: Error) => ({ error }),
  )
  note({ ...outcome, running: false, unseen: true })
  removeEventListener('beforeunload', warn)
  if (!dryRun) await refreshNow()
}

session.subscribe(() => {
  stopImport()
  controller = undefined
  importing.set(BLANK)
})
