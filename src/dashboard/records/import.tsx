import { FilePlus, X } from 'lucide-react'
import { useEffect, useRef, type ReactNode } from 'react'
import { Link, useLocation } from 'wouter'
import { formatBytes } from '../../protocol/bytes.js'
import { useConnection } from '../api/live.js'
import { useWatched } from '../api/stored.js'
import { Field, Problem } from '../ui/form.js'
import { Section } from '../ui/page.js'
import { Progress } from '../ui/status.js'
import { changeImport, importing, startImport, stopImport } from './importing.js'
import { Report } from './report.js'

const HOME = '/settings/records'

/** On other pages, it says how an import is going and how it has ended. */
export function ImportNotice(): ReactNode {
  const { running, dryRun, share, report, error, unseen } = useWatched(importing)
  const [path] = useLocation()
  if (path === HOME || !(running || unseen)) return null
  const what = dryRun ? 'The dry run' : 'The import'
  const flawed = !!report && (report.skipped > 0 || report.files.some((file) => file.error))
  return (
    <div className={`notice ${error ? 'bad' : flawed ? 'warn' : ''}`} role="status">
      {what}{' '}
      {running ? 'goes on.' : error ? 'has stopped short.' : flawed ? 'has ended, and left some out.' : 'has ended.'}
      {running && <Progress value={Math.floor(100 * (share ?? 0))} />}
      <Link href={HOME} className="link nowrap">
        {running ? 'Show' : 'See its report'}
      </Link>
    </div>
  )
}

export function Import(): ReactNode {
  const connection = useConnection()
  const { files, agent, fromWorkspace, running = false, share, report, error, unseen } = useWatched(importing)
  useEffect(() => void (unseen && changeImport({ unseen: false })), [unseen])
  const input = useRef<HTMLInputElement>(null)
  const add = (more: FileList | null): void => changeImport({ files: [...files, ...(more ?? [])] })
  const run = (dryRun: boolean): void => void startImport(connection, dryRun)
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
                onClick={() => changeImport({ files: files.toSpliced(i, 1) })}
              >
                <bdi className="clip">{file.name}</bdi> <span className="muted nowrap">{formatBytes(file.size)}</span>
                <X />
              </button>
            ))}
          </div>
          <div className="pair">
            <Field label="Agent (optional)" hint="Who gets the capabilities of a card or tool list.">
              <input value={agent} onChange={({ target }) => changeImport({ agent: target.value })} />
            </Field>
            <Field label="From workspace (optional)" hint="Whose lines to take from a Parley server's log.">
              <input value={fromWorkspace} onChange={({ target }) => changeImport({ fromWorkspace: target.value })} />
            </Field>
          </div>
          <div className="row end">
            {running && <Progress value={Math.floor(100 * (share ?? 0))} />}
            {running && (
              <button className="button" onClick={stopImport}>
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
