import type { ReactNode } from 'react'
import type { FileReport } from '../../import/entries.js'
import { FORMAT_NAMES, kindsOf, totalsOf, type ImportReport } from '../../import/report.js'
import { Problem } from '../ui/form.js'
import { Badge } from '../ui/status.js'
import { counted } from '../ui/words.js'

const MAX_ACTORS = 20

function File({ file, dryRun }: { file: FileReport; dryRun: boolean }): ReactNode {
  return (
    <li className="item">
      <div className="what">
        <div className="clip">
          <bdi className="strong">{file.name}</bdi>
        </div>
        {file.format && (
          <div className="small muted">
            {FORMAT_NAMES[file.format]} · {totalsOf(file, dryRun)}
          </div>
        )}
        {file.notes.map((note) => (
          <div key={note} className="small muted">
            {note}
          </div>
        ))}
        <Problem error={file.error ? { message: file.error } : null} />
      </div>
    </li>
  )
}

export function Report({ report, running }: { report: ImportReport; running: boolean }): ReactNode {
  const { dryRun, files, problems, createdActors, skipped } = report
  const kinds = kindsOf(report)
  return (
    <>
      <div className="stack tight">
        <p className="row wrap" role="status" aria-busy={running}>
          <span className="strong">{totalsOf(report, dryRun)}</span>
          {dryRun && <Badge tone="accent">Dry run: nothing was stored</Badge>}
        </p>
        {kinds && <p className="small muted">{kinds}</p>}
        {createdActors.length > 0 && (
          <p className="small muted">
            New actors: <bdi>{createdActors.slice(0, MAX_ACTORS).join(', ')}</bdi>
            {createdActors.length > MAX_ACTORS && ' and more'}
          </p>
        )}
      </div>
      <ul className="items" aria-label="Files">
        {files.map((file, i) => (
          <File key={i} file={file} dryRun={dryRun} />
        ))}
      </ul>
      {!running && problems.length > 0 && (
        <ul className="items" aria-label="Skipped records">
          {problems.map(({ file, at, reason }, i) => (
            <li key={i} className="item">
              <div className="what">
                <div className="small muted clip">
                  <bdi>{file}</bdi>, {at}
                </div>
                {reason}
              </div>
              <Badge tone="warn">Skipped</Badge>
            </li>
          ))}
        </ul>
      )}
      {!running && skipped > problems.length && (
        <p className="small muted">
          And {counted(skipped - problems.length, 'other')}. <code>parley import</code> lists them all.
        </p>
      )}
    </>
  )
}
