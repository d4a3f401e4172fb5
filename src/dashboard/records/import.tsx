import { FilePlus, X } from 'lucide-react'
import { useEffect, useRef, useState, type ReactNode } from 'react'
import { importFiles } from '../../client/connection/import.js'
import type { ImportOptions, ImportReport } from '../../import/import.js'
import { formatBytes } from '../../protocol/bytes.js'
import { refreshNow } from '../api/cache.js'
import { useConnection } from '../api/live.js'
import { Field, Problem } from '../ui/form.js'
import { Section } from '../ui/page.js'
import { Progress } from '../ui/status.js'
import { Report } from './report.js'

interface Importing {
  running: boolean
  share?: number
  report?: ImportReport
  error?: Error
}

const STOPPED = new Error('Stopped. What was loaded stays, and importing again loads the rest.')

/** Leaving the page stops the import, since the page is what reads the files. */
function useImport(): Importing & { start(files: File[], options: ImportOptions): Promise<void>; stop(): void } {
  const connection = useConnection()
  const [state, setState] = useState<Importing>({ running: false })
  const controller = useRef<AbortController>(undefined)
  useEffect(() => () => controller.current?.abort(STOPPED), [])

  async function start(files: File[], options: ImportOptions): Promise<void> {
    const { signal } = (controller.current = new AbortController())
    const warn = (event: Event): void => event.preventDefault()
    if (!options.dryRun) addEventListener('beforeunload', warn)
    setState({ running: true })
    try {
      const onProgress: ImportOptions['onProgress'] = (report, share) => setState({ running: true, report, share })
      setState({ running: false, report: await importFiles(connection, files, { ...options, signal, onProgress }) })
    } catch (error) {
      setState(({ report }) => ({ running: false, report, error: error as Error }))
    }
    removeEventListener('beforeunload', warn)
    if (!options.dryRun) await refreshNow()
  }
  return { ...state, start, stop: () => controller.current?.abort(STOPPED) }
}

export function Import(): ReactNode {
  const { running, share, report, error, start, stop } = useImport()
  const [files, setFiles] = useState<File[]>([])
  const [agent, setAgent] = useState('')
  const [fromWorkspace, setFromWorkspace] = useState('')
  const input = useRef<HTMLInputElement>(null)
  const add = (more: FileList | null): void => setFiles([...files, ...(more ?? [])])
  const run = (dryRun: boolean): void =>
    void start(files, { dryRun, agent: agent.trim() || undefined, fromWorkspace: fromWorkspace.trim() || undefined })
  const blocked = running || files.length === 0
  return (
    <Section title="Import">
      <div className="stack">
        <div
          className="card stack"
          onDragOver={(event) => event.preventDefault()}
          onDrop={(event) => {
            event.preventDefault()
            add(event.dataTransfer.files)
          }}
        >
          <p className="muted">
            Parley's exports and archives, consultation logs, Personaut conversations, A2A agent cards and MCP tool
            lists. History wakes nobody, and importing a file twice adds nothing. For <code>registry.db</code> or a
            folder, use <code>parley import</code>.
          </p>
          <input
            ref={input}
            type="file"
            multiple
            hidden
            onChange={({ target }) => {
              add(target.files)
              target.value = ''
            }}
          />
          <div className="row wrap">
            <button className="button" disabled={running} onClick={() => input.current?.click()}>
              <FilePlus /> Choose files
            </button>
            {files.length === 0 && <span className="muted wide-only">or drop them here</span>}
            {files.map((file, i) => (
              <button
                key={i}
                className="chip"
                aria-label={`Remove ${file.name}`}
                disabled={running}
                onClick={() => setFiles(files.toSpliced(i, 1))}
              >
                <bdi className="clip">{file.name}</bdi> <span className="muted nowrap">{formatBytes(file.size)}</span>
                <X />
              </button>
            ))}
          </div>
          <div className="pair">
            <Field label="Agent (optional)" hint="Who gets the capabilities of a card or tool list.">
              <input value={agent} onChange={({ target }) => setAgent(target.value)} />
            </Field>
            <Field label="From workspace (optional)" hint="Whose lines to take from a Parley server's log.">
              <input value={fromWorkspace} onChange={({ target }) => setFromWorkspace(target.value)} />
            </Field>
          </div>
          <div className="row end">
            {running && <Progress value={Math.floor(100 * (share ?? 0))} />}
            {running && (
              <button className="button" onClick={stop}>
                Stop
              </button>
            )}
            <button className="button" disabled={blocked} onClick={() => run(true)}>
              Dry run
            </button>
            <button className="button primary" disabled={blocked} onClick={() => run(false)}>
              Import
            </button>
          </div>
          <Problem error={error} />
        </div>
        {report && <Report report={report} running={running} />}
      </div>
    </Section>
  )
}
