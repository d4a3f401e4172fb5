// What changed: the diffs that a run's tasks have handed in, and the way to merge them.
import { useQuery } from '@tanstack/react-query'
import { FileDiff, GitBranch } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { Link } from 'wouter'
import { formatBytes } from '../../protocol/bytes.js'
import { shellWord } from '../../protocol/shell.js'
import { readUpTo, useLiveRead } from '../api/hooks'
import { download, request } from '../api/request'
import { Attachments } from '../content/attachments'
import { Code } from '../content/code'
import { RunChangesDocument, type FileFragment, type RunChangeFragment } from '../generated/operations'
import { Actor } from '../ui/actor'
import { LoadedPart, More, Section } from '../ui/page'
import { counted, titleOf } from '../ui/words'
import type { Run } from './reading'

/** Anybody can write metadata, and this goes into a command, so it counts only in the form that a worker gives it. */
function branchOf({ changes }: Run): string | undefined {
  return changes.nodes
    .map(({ result }) => (result.metadata as { git?: { runBranch?: unknown } } | null)?.git?.runBranch)
    .find((name): name is string => typeof name === 'string' && /^parley\/[a-z0-9_-]+$/.test(name))
}

function mergeCommand(key: string): string {
  return `parley merge ${key.startsWith('-') ? '-- ' : ''}${shellWord(key)}`
}

const MAX_MEASURED_BYTES = 200_000

/** A hunk's lines are told from the headings between hunks, since `--- a` can be either. */
function measure(diff: string): { files: string[]; added: number; removed: number } {
  const size = { files: [] as string[], added: 0, removed: 0 }
  let left = 0
  for (const line of diff.split(/\r?\n/)) {
    const hunk = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/.exec(line)
    if (hunk) left = Number(hunk[1] ?? 1) + Number(hunk[2] ?? 1)
    else if (left <= 0) size.files.push(...(/^diff --git .* "?b\/(.+?)"?$/.exec(line)?.slice(1) ?? []))
    else if (line.startsWith('+')) [size.added, left] = [size.added + 1, left - 1]
    else if (line.startsWith('-')) [size.removed, left] = [size.removed + 1, left - 1]
    else if (!line.startsWith('\\')) left -= 2
  }
  return size
}

/** Its files and lines, or else its task's title and its size. */
function Summary({ diff, title }: { diff: FileFragment; title: string }): ReactNode {
  const size = useQuery({
    queryKey: ['DiffSize', diff.id],
    queryFn: async () => measure(new TextDecoder().decode(await download(diff))),
    enabled: diff.size <= MAX_MEASURED_BYTES,
    staleTime: Infinity,
  }).data
  const [first, ...others] = size?.files ?? []
  return (
    <>
      <bdi className={`clip ${first ? 'mono' : ''}`}>{first ?? title}</bdi>
      {others.length > 0 && <span className="muted nowrap">and {others.length} more</span>}
      <span className="row push mono">
        {size ? (
          <>
            <span className={size.added ? 'toned good' : 'muted'}>+{size.added.toLocaleString()}</span>
            <span className={size.removed ? 'toned bad' : 'muted'}>−{size.removed.toLocaleString()}</span>
          </>
        ) : (
          <span className="muted">{formatBytes(diff.size)}</span>
        )}
      </span>
    </>
  )
}

function hrefOf({ result }: RunChangeFragment): string {
  return `/threads/${result.thread.id}?at=${result.sequence}`
}

export function ChangeSummary({ run, onOpen }: { run: Run; onOpen(): void }): ReactNode {
  const { changes, changeCount, key, outcome } = run
  const branch = branchOf(run)
  return (
    <Section
      title="What changed"
      actions={
        changeCount > 0 && (
          <button className="link small" onClick={onOpen}>
            See {counted(changeCount, 'diff')}
          </button>
        )
      }
    >
      <div className="card changes small">
        {changeCount === 0 && <p className="muted">No completed task has handed in a diff.</p>}
        {changes.nodes.map(
          (change) =>
            change.diff && (
              <Link key={change.result.id} href={hrefOf(change)} className="row" title={change.result.thread.title}>
                <FileDiff className="muted" /> <Summary diff={change.diff} title={titleOf(change.result.thread)} />
              </Link>
            ),
        )}
        {branch && (
          <div className="merge stack tight">
            <p>
              <GitBranch className="muted" /> {outcome === 'SUCCEEDED' ? 'The accepted work' : 'The work so far'} is on{' '}
              <code>{branch}</code>.
            </p>
            <Code text={mergeCommand(key)} />
          </div>
        )}
      </div>
    </Section>
  )
}

const AT_A_TIME = 20

export function Diffs({ run }: { run: Run }): ReactNode {
  const [limit, setLimit] = useState(AT_A_TIME)
  const { key } = run
  const read = () =>
    readUpTo(limit, async (after, first) => {
      const found = (await request(RunChangesDocument, { key, after, first })).run
      return found?.changes ?? { nodes: [], pageInfo: { more: false } }
    })
  const changes = useLiveRead(['RunChanges', { key, limit }], read, {
    on: ['THREAD_CLOSED', 'THREAD_DELETED'],
    keep: true,
  })
  const branch = branchOf(run)
  return (
    <div className="stack">
      {branch && (
        <div className="stack tight">
          <p className="muted">In the repository, this shows it all as one diff:</p>
          <Code text={`git diff HEAD...${branch}`} />
        </div>
      )}
      <LoadedPart from={changes} what="The diffs">
        {({ nodes, more }) => (
          <>
            {nodes.length === 0 && <p className="muted">No completed task has handed in a diff.</p>}
            {nodes.map((change) => (
              <div key={change.result.id} className="stack tight">
                <div className="row">
                  <Link href={hrefOf(change)} className="clip strong" dir="auto">
                    {titleOf(change.result.thread)}
                  </Link>
                  <span className="push small">
                    <Actor who={change.result.from} />
                  </span>
                </div>
                {change.diff ? (
                  <Attachments files={[change.diff]} />
                ) : (
                  <p className="muted">Its last result has no diff.</p>
                )}
              </div>
            ))}
            <More more={more ? () => setLimit(limit + AT_A_TIME) : undefined} />
          </>
        )}
      </LoadedPart>
    </div>
  )
}
