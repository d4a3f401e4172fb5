// What people are told about storage. Each matter has at most one item in an inbox.
import { operators } from '../../core/identity/directory.js'
import { record, tell } from '../../core/operations/record.js'
import { settle } from '../../core/operations/settle.js'
import type { Tx } from '../../store/tx.js'

type AlertKind = 'quota' | 'retention'

function subjectOf(tx: Tx, matter: AlertKind): string {
  return `${tx.workspaceId}/${matter}`
}

export async function alert(
  tx: Tx,
  matter: AlertKind,
  kind: 'QUOTA_NEARED' | 'QUOTA_REACHED' | 'RETENTION_FAILED',
  reason: string,
): Promise<void> {
  await record(tx, {
    kind,
    scope: 'PEOPLE',
    actorId: null,
    subjectId: subjectOf(tx, matter),
    detail: reason,
    priority: kind === 'QUOTA_REACHED' ? 'URGENT' : 'HIGH',
    notices: tell('STORAGE', await operators(tx)),
  })
}

/** For an alert that is no longer true. */
export async function withdraw(tx: Tx, matter: AlertKind): Promise<void> {
  await settle(tx, await tx.openItemsAbout.get(subjectOf(tx, matter)))
}
