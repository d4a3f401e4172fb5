// The audit logs' format. The files and the export both get their lines from here.
import type { ConsultationRow } from '../../store/audit/consultations.js'
import type { MessageRow } from '../../store/audit/messages.js'
import type { Time } from '../../store/audit/texts.js'
import type { EventKind } from '../../store/models.js'

export const AUDIT_LOGS = ['agent_chat', 'consultations'] as const
export type AuditLogName = (typeof AUDIT_LOGS)[number]

/** JSON leaves these bare, but some readers end a line at them, and terminals obey the controls. */
const UNSAFE = /[\x7f-\x9f\u2028\u2029]/g

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
}

function lineOf(fields: object): string {
  return `${JSON.stringify(fields).replace(UNSAFE, escaped)}\n`
}

let latest = { ms: NaN, text: '' }

/** With an offset, because Python takes no "Z" before 3.11. A batch's messages share one time, so the last is kept. */
function timestampOf(time: Time): string {
  const ms = Number(time)
  if (ms !== latest.ms) latest = { ms, text: new Date(ms).toISOString().replace('Z', '+00:00') }
  return latest.text
}

function parsed(json: string | null): unknown {
  return json === null ? undefined : JSON.parse(json)
}

export function messageLine(workspace: string, row: MessageRow): string {
  return lineOf({
    type: row.type,
    message_id: row.id,
    thread_id: row.threadId,
    run_id: row.run,
    sequence: row.sequence,
    from_agent: row.from,
    to_agent: row.to,
    content: row.content,
    progress: row.progress ?? undefined,
    ask_id: row.askId ?? undefined,
    metadata: parsed(row.metadata),
    attachments: parsed(row.attachments),
    deleted: row.content === null || undefined,
    timestamp: timestampOf(row.at),
    workspace,
  })
}

export function requestLine(workspace: string, row: ConsultationRow): string {
  return lineOf({
    type: 'REQUEST',
    from_agent: row.from,
    to_agent: row.to,
    question: row.question,
    context: row.context ?? '',
    priority: row.priority,
    consultation_type: row.type,
    request_id: row.id,
    asked_by_server: row.purpose ?? undefined,
    deleted: row.question === null || undefined,
    timestamp: timestampOf(row.at),
    ...whereOf(workspace, row),
  })
}

/** Empty unless somebody answered: a consultation that expired or was cancelled has no response. */
export function responseLine(workspace: string, row: ConsultationRow): string {
  if (row.status !== 'ANSWERED') return ''
  return lineOf({
    type: 'RESPONSE',
    request_id: row.id,
    from_agent: row.answeredBy,
    to_agent: row.from,
    answer: row.answer,
    decision: row.decision ?? undefined,
    confidence: row.confidence,
    sources: parsed(row.sources) ?? [],
    timestamp: timestampOf(row.resolvedAt ?? row.at),
    ...whereOf(workspace, row),
  })
}

function whereOf(workspace: string, { threadId, run }: ConsultationRow): object {
  return { thread_id: threadId ?? undefined, run_id: run ?? undefined, workspace }
}

/** The event that a line was written for. Undefined for anything that is not one of these lines. */
export function originOf(line: string): { workspace: string; kind: EventKind; subjectId: string } | undefined {
  try {
    const { type, workspace, message_id, request_id } = JSON.parse(line) as Record<string, unknown>
    const subjectId = message_id ?? request_id
    if (typeof workspace !== 'string' || typeof subjectId !== 'string') return undefined
    const kind = type === 'REQUEST' ? 'CONSULTATION_OPENED' : type === 'RESPONSE' ? 'ASK_RESOLVED' : 'MESSAGE_SENT'
    return { workspace, kind, subjectId }
  } catch {
    return undefined
  }
}

/** Of a line of the chat log. A quote inside a string is escaped, so no text can pass for one of these names. */
export function placeOfLine(line: Buffer): { threadId: string; isFirst: boolean } | undefined {
  const threadId = /^\{"type":"\w+","message_id":"\w+","thread_id":"(\w+)"/.exec(line.toString('latin1', 0, 128))?.[1]
  if (!threadId) return undefined
  const sequence = line.indexOf(',"sequence":')
  return { threadId, isFirst: line.toString('latin1', sequence, sequence + 14) === ',"sequence":1,' }
}

/** Blanks all that lies between a chat line's addressee and its time. The shortest texts leave no room to say why. */
export function eraseLine(line: Buffer): void {
  const [start, end] = [line.indexOf(',"content":'), line.lastIndexOf(',"timestamp":')]
  const fields = [',"content":null,"deleted":true', ',"content":""'].find(({ length }) => length <= end - start)
  if (start > 0 && fields) line.fill(' ', start, end).write(fields, start)
}
