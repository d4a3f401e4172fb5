// What the workspace holds, and what retention has done about it.
import { Trash2 } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { Link } from 'wouter'
import { duration } from '../../client/reports/format.js'
import { listing, prunedIn } from '../../client/reports/pruning.js'
import { formatBytes } from '../../protocol/bytes.js'
import { useAction, useLive } from '../api/hooks.js'
import {
  RunRetentionDocument,
  StorageDocument,
  type RetentionReportFragment as Report,
  type StorageQuery,
} from '../generated/operations'
import { DeleteThread } from '../threads/delete.js'
import { Opener } from '../ui/dialog.js'
import { Problem } from '../ui/form.js'
import { Loaded, Section } from '../ui/page.js'
import { Badge, Progress } from '../ui/status.js'
import { Ago } from '../ui/time.js'
import { titleOf } from '../ui/words.js'

type Storage = StorageQuery['storage']
type Thread = Storage['largestThreads'][number]

const TONES = { OK: 'accent', NEAR: 'warn', FULL: 'bad' } as const
const PAGES: Record<string, string> = { thr: '/threads/', ask: '/consultations/' }

function summaryOf(report: Report): string {
  const { dryRun, finished, error, bytes } = report
  const what = prunedIn(report)
  const freed = bytes > 0 ? `, freeing ${formatBytes(bytes)}` : ''
  return `${dryRun ? 'Would prune' : 'Pruned'} ${what}${freed}${finished || error ? '' : ' so far'}`
}

function Usage({ usedBytes, quotaBytes, level }: Storage): ReactNode {
  return (
    <li className="item">
      <div className="what stack tight">
        <div className="strong">
          {formatBytes(usedBytes)} {quotaBytes > 0 && `of ${formatBytes(quotaBytes)} `}used
        </div>
        <div className="small muted">
          {level === 'FULL'
            ? 'New work is refused. Delete closed threads, turn on retention, or raise the quota.'
            : 'The text and attachments of threads, consultations and stages.'}
        </div>
        {quotaBytes > 0 && (
          <div className="row">
            <Progress value={Math.min(100, Math.floor((100 * usedBytes) / quotaBytes))} tone={TONES[level]} />
            {level !== 'OK' && <Badge tone={TONES[level]}>{level === 'FULL' ? 'Full' : 'Nearly full'}</Badge>}
          </div>
        )}
      </div>
    </li>
  )
}

function Retention({ retentionSeconds, lastRetention }: Storage): ReactNode {
  const action = useAction(RunRetentionDocument)
  const [own, setOwn] = useState<Report>()
  const report = own && own.startedAt >= (lastRetention?.startedAt ?? '') ? own : lastRetention
  const run = (dryRun: boolean): void => action.run({ dryRun }, ({ runRetention }) => setOwn(runRetention.report))
  return (
    <>
      <li className="item">
        <div className="what">
          <div className="strong">
            {retentionSeconds > 0
              ? `Finished work is archived after ${duration(retentionSeconds * 1000)}`
              : 'Retention is off'}
          </div>
          <div className="small muted" aria-live="polite">
            {report ? (
              <>
                {summaryOf(report)} · <Ago at={report.startedAt} />
              </>
            ) : retentionSeconds > 0 ? (
              'It runs every hour.'
            ) : (
              'Everything is kept.'
            )}
          </div>
          <Problem error={action.error ?? (report?.error ? { message: report.error } : null)} />
        </div>
        {retentionSeconds > 0 && (
          <div className="row">
            <button className="button" aria-busy={action.busy} onClick={() => run(true)}>
              Dry run
            </button>
            <button className="button" aria-busy={action.busy} onClick={() => run(false)}>
              Prune now
            </button>
          </div>
        )}
      </li>
      {report?.holds.map(({ threads, consultations, bytes, explanation, exampleId }) => {
        const page = PAGES[exampleId?.slice(0, 3) ?? '']
        return (
          <li key={explanation} className="item">
            <div className="what">
              <div className="strong">
                Held back: {listing({ thread: threads, consultation: consultations }) || 'old records'}
                {bytes > 0 && `, ${formatBytes(bytes)}`}
              </div>
              <div className="small muted">{explanation}</div>
            </div>
            {page && (
              <Link href={page + exampleId} className="button">
                See one
              </Link>
            )}
          </li>
        )
      })}
    </>
  )
}

function Largest({ thread }: { thread: Thread }): ReactNode {
  return (
    <li className="item">
      <div className="what">
        <div className="clip strong">
          <Link href={`/threads/${thread.id}`} dir="auto">
            {titleOf(thread)}
          </Link>
        </div>
        <div className="small muted">
          {formatBytes(thread.storedBytes)} · closed {thread.completedAt && <Ago at={thread.completedAt} />}
        </div>
      </div>
      <Opener
        className="button icon"
        label={`Delete ${titleOf(thread)}`}
        dialog={(onClose) => (
          <DeleteThread thread={thread} onClose={onClose} onDeleted={onClose}>
            That frees {formatBytes(thread.storedBytes)}.
          </DeleteThread>
        )}
      >
        <Trash2 />
      </Opener>
    </li>
  )
}

export function StorageUse(): ReactNode {
  const read = useLive(
    StorageDocument,
    { first: 5 },
    { on: ['QUOTA_NEARED', 'QUOTA_REACHED', 'RETENTION_FAILED', 'THREAD_DELETED'], pollSeconds: 60 },
  )
  return (
    <Loaded from={read}>
      {({ storage }) => (
        <>
          <Section title="Storage">
            <ul className="items">
              <Usage {...storage} />
              <Retention key={storage.retentionSeconds} {...storage} />
            </ul>
          </Section>
          {storage.largestThreads.length > 0 && (
            <Section title="Largest closed threads">
              <ul className="items">
                {storage.largestThreads.map((thread) => (
                  <Largest key={thread.id} thread={thread} />
                ))}
              </ul>
            </Section>
          )}
        </>
      )}
    </Loaded>
  )
}
