// A full workspace starts nothing new, and lets what has started come to its end.
import { Refusal } from '../../base/errors.js'
import { isFull, isWorkspaceFull } from '../../core/identity/quota.js'
import { settingsOf } from '../../core/identity/settings.js'
import { formatBytes } from '../../protocol/bytes.js'
import { isImported } from '../../store/imported.js'
import type { Ask, Message, Thread } from '../../store/models.js'
import type { Tx } from '../../store/tx.js'
import { alert, withdraw } from './alerts.js'

export const QUOTA_LEVELS = ['OK', 'NEAR', 'FULL'] as const
export type QuotaLevel = (typeof QUOTA_LEVELS)[number]

const NEAR = 0.8
/** A workspace that hovers about the mark is warned once. */
const NEAR_UNTIL = 0.75
/** A STATUS keeps a working child from timing out, which takes few words. */
const SHORT_STATUS = 1000

const WHAT_TO_CLEAR =
  '"parley storage" lists the largest closed threads: delete some with "parley delete", or have an admin archive old ones by setting retentionSeconds, or raise quotaBytes.'

export function levelOf(usedBytes: number, quotaBytes: number): QuotaLevel {
  if (quotaBytes === 0 || usedBytes < quotaBytes * NEAR) return 'OK'
  return isFull(usedBytes, quotaBytes) ? 'FULL' : 'NEAR'
}

function usage(usedBytes: number, quotaBytes: number): string {
  return `holds ${formatBytes(usedBytes)}, and its quota is ${formatBytes(quotaBytes)}`
}

/** Runs a write. The one that crosses the quota is stored, so that being full does not depend on who asks. */
export function withinQuota<T>(tx: Tx, run: () => Promise<T>): Promise<T> {
  const { quotaBytes } = settingsOf(tx.workspace)
  if (quotaBytes === 0) return run()
  const result = isWorkspaceFull(tx) ? whileFull(tx, quotaBytes, run) : run()
  return result.then((value) => reviewQuota(tx).then(() => value))
}

/** A write is judged by the rows that it made, so that no door and no kind of write can go round the rule. */
async function whileFull<T>(tx: Tx, quotaBytes: number, run: () => Promise<T>): Promise<T> {
  const usedBytes = tx.storedBytes
  const [threads, stages, asks, messages, attachments] = [
    tx.threads.watchInserts(),
    tx.stages.watchInserts(),
    tx.asks.watchInserts(),
    tx.messages.watchInserts(),
    tx.attachments.watchInserts(),
  ]
  const reports = [tx.notes.watchInserts(), tx.steps.watchInserts(), tx.usageEntries.watchInserts()]
  const result = await run()
  const withFiles = new Set(attachments().map(({ messageId }) => messageId))
  let needed = stages().length === 0 && threads().every(isNextTask) && asks().every((ask) => servesWork(tx, ask))
  for (const message of messages())
    needed &&= advancesWork(tx, message, await tx.threads.require(message.threadId), withFiles.has(message.id))
  for (const { threadId } of reports.flatMap((inserted): { threadId: string | null }[] => inserted()))
    needed &&= !threadId || !(await tx.threads.require(threadId)).importedAt
  if (needed) return result
  throw new Refusal(
    'STORAGE_FULL',
    `This workspace ${usage(usedBytes, quotaBytes)}, so nothing was stored. Work under way can still be answered, completed and closed. ${WHAT_TO_CLEAR}`,
    { usedBytes, quotaBytes },
  )
}

/** A stage that was accepted starts when the one before it succeeds, and a result that was handed in is reviewed. */
function isNextTask(thread: Thread): boolean {
  return (thread.stageId ?? thread.reviewOfId) !== null && !isImported(thread)
}

/** A child may have to consult before it completes, and an addressee before it answers. Anybody may escalate, and a budget must ask. */
function servesWork(tx: Tx, ask: Ask): boolean {
  if (isImported(ask)) return false
  return (
    ask.purpose !== null ||
    ask.threadId !== null ||
    ask.causedById !== null ||
    tx.consultations.peek(ask.id)?.type === 'ESCALATION'
  )
}

function advancesWork(tx: Tx, message: Message, thread: Thread, hasFiles: boolean): boolean {
  const { type, content, metadata } = message
  const imported = message.sourceId !== null || message.createdAt.getTime() !== tx.now.getTime()
  if (imported || (type === 'CHAT' && !message.verdict)) return false
  if (thread.childId === null) return type === 'ANSWER' || type === 'ABORT'
  return type !== 'STATUS' || (!hasFiles && content.length + (metadata?.length ?? 0) <= SHORT_STATUS)
}

/** Tells people when the workspace has risen to a level, and takes that back when it has fallen. */
export async function reviewQuota(tx: Tx): Promise<void> {
  const { quotaBytes } = settingsOf(tx.workspace)
  const { storedBytes, workspace } = tx
  const told = workspace.quotaLevel
  const hovering = told > 0 && quotaBytes > 0 && storedBytes >= quotaBytes * NEAR_UNTIL
  const level = Math.max(QUOTA_LEVELS.indexOf(levelOf(storedBytes, quotaBytes)), Number(hovering))
  if (level === told) return
  tx.workspaces.update(workspace, { quotaLevel: level })
  await withdraw(tx, 'quota')
  if (level < told) return
  const state = `${usage(storedBytes, quotaBytes)}.`
  if (QUOTA_LEVELS[level] === 'FULL')
    await alert(
      tx,
      'quota',
      'QUOTA_REACHED',
      `This workspace is full, and refuses new work: it ${state} ${WHAT_TO_CLEAR}`,
    )
  else await alert(tx, 'quota', 'QUOTA_NEARED', `This workspace is nearly full: it ${state} ${WHAT_TO_CLEAR}`)
}
