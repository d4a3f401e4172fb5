// The search index has one entry for each message and each consultation. It follows the changes of a
// transaction, inside that transaction, so no rule has to think of it and it is never behind.
import { termsOf } from '../base/words.js'
import type { Change } from './database.js'
import type { Message } from './models.js'

export interface Entry {
  id: string
  workspaceId: string
  threadId: string | null
  /** Milliseconds since the epoch. */
  time: number
  terms: string
}

/** An entry that has the terms. Candidates come in descending order of `key` and `id`. */
export interface Candidate {
  id: string
  key: number
}

export interface Lookup {
  workspaceId: string
  /** An entry must have all of these tags … */
  tags: string[]
  /** … and terms, … */
  terms: string[]
  /** … a term that starts with each of these, … */
  prefixes: string[]
  /** … and be in one of these threads, or else have this tag. */
  among: { threadIds: string[]; tag: string } | undefined
  /** A message's thread must have this participant, and be in this run. */
  participantId: string | undefined
  runId: string | undefined
  /** In milliseconds: from `since`, and before `until`. It may give a few more. */
  since: number | undefined
  until: number | undefined
  after: Candidate | undefined
  limit: number
}

/** Whether there may be more after these. A hundred are worth checking before a harder look for the rest. */
export function mayHaveMore(candidates: Candidate[], limit: number): boolean {
  return candidates.length >= Math.min(limit, 100)
}

/** Terms that say where an entry belongs. Their underscore keeps them apart from any text's. */
export const TAGS = {
  /** Of a workspace, a thread, a consultation's run, or either end of a consultation. */
  within: (id: string): string => `_${id}`,
  writtenBy: (actorId: string): string => `_by_${actorId}`,
  message: '_message',
  consultation: '_consultation',
  /** It lacks some of its text's terms, and so is a candidate for any words. The text itself then decides. */
  incomplete: '_incomplete',
}

function entryOf(
  { id, workspaceId, threadId, time }: Omit<Entry, 'terms'>,
  tags: (string | null)[],
  text: string,
): Entry {
  const own = [TAGS.within(workspaceId), threadId && TAGS.within(threadId), ...tags, termsOf(text)]
  return { id, workspaceId, threadId, time, terms: own.filter(Boolean).join(' ') }
}

export function newMessages(changes: Change[]): Message[] {
  return changes.flatMap((change) =>
    change.table === 'Message' && change.kind === 'insert' ? (change.rows as Message[]) : [],
  )
}

export function entriesOfNewMessages(changes: Change[]): Entry[] {
  return newMessages(changes).map(({ id, workspaceId, threadId, fromId, createdAt, content }) =>
    entryOf({ id, workspaceId, threadId, time: createdAt.getTime() }, [TAGS.message, TAGS.writtenBy(fromId)], content),
  )
}

/** A consultation's text is in two tables and comes in two steps, so its entry is made from what has been written. */
export function changedConsultations(changes: Change[]): Map<string, 'insert' | 'update'> {
  const ids = new Map<string, 'insert' | 'update'>()
  for (const change of changes) {
    if (!('rows' in change) || (change.table !== 'Ask' && change.table !== 'Consultation')) continue
    if (change.kind === 'update' && !change.columns.includes('answer')) continue
    for (const row of change.rows) if (row.messageId == null) ids.set(row.id as string, change.kind)
  }
  return ids
}

export interface ConsultationText {
  id: string
  workspaceId: string
  threadId: string | null
  runId: string | null
  fromId: string
  toId: string | null
  answeredById: string | null
  question: string
  context: string | null
  answer: string | null
  createdAt: Date | number
}

/** Needs a condition on `a."id"`. */
export const READ_CONSULTATIONS = `SELECT a."id", a."workspaceId", a."threadId", a."runId", a."fromId", a."toId",
  a."answeredById", a."question", c."context", a."answer", a."createdAt" FROM "Ask" a JOIN "Consultation" c ON c."id" = a."id"`

export function entryOfConsultation(row: ConsultationText): Entry {
  const { id, workspaceId, threadId, runId, fromId, toId, answeredById } = row
  return entryOf(
    { id, workspaceId, threadId, time: Number(row.createdAt) },
    [
      TAGS.consultation,
      ...[runId, fromId, toId].map((other) => other && TAGS.within(other)),
      ...[fromId, answeredById].map((writer) => writer && TAGS.writtenBy(writer)),
    ],
    [row.question, row.context, row.answer].join('\n'),
  )
}

/** The deletions that take entries with them. */
export function removals(changes: Change[]): (Change & { kind: 'delete' })[] {
  return changes
    .filter((change) => change.kind === 'delete')
    .filter(({ table }) => table === 'Message' || table === 'Ask')
}

/** The SQL condition on `e."threadId"` that `participantId` and `runId` make, if any. `bind` gives a value's placeholder. */
export function threadCondition({ participantId, runId }: Lookup, bind: (value: string) => string): string | undefined {
  const exists = [
    participantId && `"Participant" p WHERE p."threadId" = e."threadId" AND p."actorId" = ${bind(participantId)}`,
    runId && `"Thread" r WHERE r."id" = e."threadId" AND r."runId" = ${bind(runId)}`,
  ].flatMap((rows) => (rows ? `EXISTS (SELECT 1 FROM ${rows})` : []))
  return exists.join(' AND ') || undefined
}

/** Holds an entry `e` to a condition if it is a message's. */
export function ifMessage(condition: string | undefined): string {
  return condition ? `(substr(e."id", 1, 3) <> 'msg' OR ${condition})` : 'TRUE'
}

/** A lookup in one of the two query languages, which differ only in their signs. */
export function queryOf(
  { workspaceId, tags, terms, prefixes, among }: Lookup,
  signs: { quote: string; prefix: string; and: string; or: string },
): string {
  const quoted = (term: string): string => signs.quote + term + signs.quote
  const text = [...terms.map(quoted), ...prefixes.map((prefix) => quoted(prefix) + signs.prefix)].join(signs.and)
  return [
    `(${text}${signs.or}${quoted(TAGS.incomplete)})`,
    ...[...tags, TAGS.within(workspaceId)].map(quoted),
    ...(among ? [`(${[among.tag, ...among.threadIds.map(TAGS.within)].map(quoted).join(signs.or)})`] : []),
  ].join(signs.and)
}
