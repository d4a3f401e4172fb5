// What people can see of their workspace's storage, and running retention on request.
import { invalid, Refusal } from '../../base/errors.js'
import { requireAdmin } from '../../core/identity/roles.js'
import { settingsOf } from '../../core/identity/settings.js'
import type { View } from '../../core/identity/view.js'
import { checkDuration, type Maybe } from '../../core/input/checks.js'
import { pageSize } from '../../core/input/paging.js'
import { operation, type WriteCall } from '../../core/operations/operation.js'
import type { Thread, Workspace } from '../../store/models.js'
import type { Report } from './pass.js'
import { Retention } from './retention.js'
import { windows } from './scan.js'

const LARGEST = 10
const WAIT_MS = 20_000

export function readStorage(view: View): Promise<Workspace> {
  const { caller } = view.call
  if (caller.kind !== 'PERSON')
    throw new Refusal('FORBIDDEN', "Only people see a workspace's storage. Ask one of them.")
  return view.require('workspace', caller.workspaceId)
}

/** The closed threads whose deletion would free the most. An index on their size would cost every send. */
export async function largestThreads(view: View, first: Maybe<number>): Promise<Thread[]> {
  const { reader, limits } = view.call
  const { workspaceId } = view.call.caller
  const take = pageSize(limits, first ?? LARGEST)
  let largest: { id: string; storedBytes: number }[] = []
  for await (const id of windows((q) => reader.thread.findFirst({ ...q, where: { ...q.where, workspaceId } }))) {
    const found = await reader.thread.findMany({
      where: { workspaceId, id, completedAt: { not: null }, deletedAt: null },
      orderBy: [{ storedBytes: 'desc' }, { id: 'asc' }],
      select: { id: true, storedBytes: true },
      take,
    })
    largest = [...largest, ...found].sort((a, b) => b.storedBytes - a.storedBytes).slice(0, take)
  }
  return (await Promise.all(largest.map(({ id }) => view.find('thread', id)))).filter((thread) => thread !== null)
}

export interface RunRetentionInput {
  dryRun?: Maybe<boolean>
  retentionSeconds?: Maybe<number>
}

const allow = operation<RunRetentionInput, Workspace>('runRetention', ({ dryRun, retentionSeconds }) => {
  checkDuration('retentionSeconds', retentionSeconds)
  if (retentionSeconds != null && !dryRun)
    throw invalid("retentionSeconds is for a dry run. To prune, change the workspace's setting.")
  return {
    async run(tx, me) {
      requireAdmin(me, 'run retention')
      if (retentionSeconds == null && settingsOf(tx.workspace).retentionSeconds === 0)
        throw new Refusal('CONFLICT', 'Retention is off. Set retentionSeconds, or give one to try in a dry run.')
      return tx.workspace
    },
  }
})

/** A pass that takes longer than a caller should wait is reported as far as it has come, and goes on unless it is a dry run. */
export async function runRetention(
  call: WriteCall & { retention: Retention },
  input: RunRetentionInput,
): Promise<Report> {
  const { retention, clock } = call
  const workspace = await allow(call, input)
  const trySeconds = input.dryRun ? (input.retentionSeconds ?? settingsOf(workspace).retentionSeconds) : undefined
  const { pass, done } = retention.start(workspace, trySeconds)
  let cancel = (): void => {}
  const late = new Promise<undefined>((resolve) => (cancel = clock.after(WAIT_MS, () => resolve(undefined))))
  const report = await Promise.race([done, late]).finally(cancel)
  if (!report && input.dryRun) pass.stop()
  return report ?? pass.report()
}
