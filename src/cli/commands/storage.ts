import type { Command } from 'commander'
import { listing, prunedIn } from '../../client/reports/pruning.js'
import { formatBytes } from '../../protocol/bytes.js'
import { Exit, EXIT } from '../terminal/exit.js'
import { seconds, whole } from '../session/flags.js'
import * as api from '../generated/operations.js'
import type { Io } from '../terminal/io.js'
import { act, commandGroup } from '../session/session.js'
import { styled, type Output } from '../terminal/output.js'
import { duration, relative } from '../terminal/text.js'

type Report = api.RetentionReportFragment

const LEVELS = {
  OK: undefined,
  NEAR: styled('yellow', 'nearly full'),
  FULL: styled('red', 'full: new work is refused'),
}

export function addStorage(program: Command, io: Io): void {
  const storage = commandGroup(
    program,
    'storage',
    'print what the workspace holds, or run retention now',
    'parley storage',
    'parley storage prune --dry-run --older-than 30d',
    'parley workspace set retentionSeconds=30d quotaBytes=10GiB',
  )

  const show = storage
    .command('show', { isDefault: true })
    .description("print the use, the quota, retention's state and the largest closed threads (the default)")
    .option('--largest <count>', 'how many threads to list (default: 10)', whole(1))
  act(show, io, async (session, { largest }: { largest?: number }) => {
    session.print((await session.request(api.StorageDocument, { first: largest })).storage, printStorage)
  })

  const prune = storage
    .command('prune')
    .description('archive and prune what is older than retentionSeconds, now')
    .option('--dry-run', 'only say what would be pruned, and what is held back')
    .option('--older-than <time>', "with --dry-run: a time to try in place of the workspace's", seconds)
  act(prune, io, async (session, { dryRun, olderThan }: { dryRun?: boolean; olderThan?: number }) => {
    const input = { dryRun, retentionSeconds: olderThan }
    const { report } = (await session.request(api.RunRetentionDocument, { input })).runRetention
    session.print(report, (out) => {
      out.line(summaryOf(report))
      printDetails(out, report)
    })
    if (report.error) throw new Exit(EXIT.refused, report.error)
    if (!report.finished)
      session.remark(
        dryRun
          ? 'There is more than a dry run has time to count.'
          : 'It has not finished; "parley storage" will show how it ended.',
      )
  })
}

function summaryOf(report: Report): string {
  const { dryRun, bytes } = report
  return `${dryRun ? 'Would prune' : 'Pruned'} ${prunedIn(report)}${bytes > 0 ? `, freeing ${formatBytes(bytes)}` : ''}.`
}

function printDetails(out: Output, { archives, holds }: Report): void {
  for (const file of archives) out.row([styled('dim', 'Archived to'), file], [], { cut: false })
  if (holds.length === 0) return
  out.line()
  out.line(styled('bold', 'Held back'))
  for (const { threads, consultations, bytes, explanation, exampleId } of holds) {
    const what = listing({ thread: threads, consultation: consultations }) || 'Old records'
    out.row([what + (bytes > 0 ? `, ${formatBytes(bytes)}` : ''), styled('dim', exampleId ? `see ${exampleId}` : '')])
    out.quote(explanation)
  }
}

function printStorage(out: Output, storage: api.StorageQuery['storage']): void {
  const { usedBytes, quotaBytes, level, retentionSeconds, nextRetentionAt, lastRetention, largestThreads } = storage
  const due = nextRetentionAt && Date.parse(nextRetentionAt) > Date.now() ? relative(nextRetentionAt) : 'now'
  out.fields({
    used: formatBytes(usedBytes) + (quotaBytes ? ` (${Math.floor((100 * usedBytes) / quotaBytes)}%)` : ''),
    quota: quotaBytes ? formatBytes(quotaBytes) : 'none',
    state: LEVELS[level],
    retention: retentionSeconds ? `after ${duration(retentionSeconds * 1000)}; next due ${due}` : 'off',
    'last pass': lastRetention && `${relative(lastRetention.startedAt)}. ${summaryOf(lastRetention)}`,
    failed: lastRetention?.error && styled('red', lastRetention.error),
  })
  if (lastRetention) printDetails(out, lastRetention)
  if (largestThreads.length === 0) return
  out.line()
  out.line(styled('bold', 'Largest closed threads'))
  out.table(
    ['ID', 'SIZE', 'MESSAGES', 'CLOSED', 'TITLE'],
    largestThreads.map(({ id, storedBytes, messageCount, completedAt, title }) => [
      id,
      formatBytes(storedBytes),
      String(messageCount),
      completedAt ? relative(completedAt) : '',
      title,
    ]),
  )
}
