// Consultation logs: a REQUEST line and, some time later, perhaps a RESPONSE line with the same request_id.
import { digestOf } from '../protocol/digest.js'
import type { ConsultationRecord } from '../protocol/records.js'
import { BadRecord, note, type Entry, type Place } from './entries.js'
import { fold, missing, shown, type Fields } from './fields.js'
import { isoOf } from './times.js'
import { Waiting } from './waiting.js'

const PRIORITIES = ['LOW', 'MEDIUM', 'HIGH', 'URGENT'] as const
const TYPES = ['CLARIFICATION', 'REVIEW', 'DEPENDENCY', 'ESCALATION'] as const

interface Line {
  id: string
  place: Place
  time: number
  /** Folded. */
  asker: string | undefined
  size: number
}

type Request = Line & { record: ConsultationRecord }
type Response = Line & { outcome: Partial<ConsultationRecord>; digest: string }

export function isConsultationLine(line: Fields): boolean {
  if (line.word('type', ['REQUEST', 'RESPONSE'])) return line.has('request_id', 'from_agent')
  return line.has('request_id') && line.has('question', 'answer')
}

/** Ids are short and recur, so beyond one file a response must also come later and go to the one who asked. */
function fits(request: Request, response: Response): boolean {
  return request.time <= response.time && (response.asker ?? request.asker) === request.asker
}

/** Joins lines across all the files of an import, in whatever order they come, since logs rotate. */
export class ConsultationLogs {
  private readonly requests = new Waiting<Request>()
  private readonly responses = new Waiting<Response>()
  /** Responses that have been used, to tell a repeated line from one without a request. */
  private readonly used = new Waiting<Pick<Response, 'id' | 'time' | 'digest' | 'size'>>()

  /** Parley's own log holds all its workspaces. Only the lines of one are taken. */
  constructor(private readonly workspace: { name: string; chosen: boolean }) {}

  *read(line: Fields, place: Place): Generator<Entry, void> {
    const workspace = line.label('workspace')
    if (workspace !== undefined && caseless(workspace) !== caseless(this.workspace.name)) {
      if (this.workspace.chosen)
        return note(place.file, `The lines of the workspace ${shown(workspace)} were left out.`)
      throw new BadRecord(
        `It is from the workspace ${shown(workspace)}. To take that one's lines, name it with --from-workspace.`,
      )
    }
    const type = line.word('type', ['REQUEST', 'RESPONSE'])
    if (!type)
      throw new BadRecord(`Its type is ${shown(line.get('type') ?? missing('type'))}, not REQUEST or RESPONSE.`)
    if (line.flag('deleted') || (workspace !== undefined && type === 'RESPONSE' && !line.has('answer')))
      return note(place.file, 'Consultations whose text was deleted before it was logged were left out.')
    const id = line.label('request_id') ?? missing('request_id')
    const time = line.time('timestamp') ?? missing('timestamp')
    const name = line.label(type === 'REQUEST' ? 'from_agent' : 'to_agent')
    const basics = { id, time, place, asker: name && fold(name) }
    yield* type === 'REQUEST' ? this.request(requestOf(line, basics)) : this.response(responseOf(line, basics))
    for (const request of this.requests.overflow()) yield unanswered(request)
    for (const response of this.responses.overflow()) yield unasked(response)
    this.used.overflow()
  }

  *end(): Generator<Entry, void> {
    for (const request of this.requests.all()) yield unanswered(request)
    for (const response of this.responses.all()) yield unasked(response)
  }

  private *request(request: Request): Generator<Entry, void> {
    const same = ({ time, record }: Request): boolean =>
      time === request.time && record.question === request.record.question
    if (this.requests.withId(request.id).some(same)) return yield { ...request.place, repeats: 'consultation' }
    const [response] = this.responses
      .withId(request.id)
      .filter((one) => fits(request, one))
      .sort((a, b) => a.time - b.time)
    if (!response) return this.requests.add(request)
    this.responses.remove(response)
    yield this.join(request, response)
  }

  private *response(response: Response): Generator<Entry, void> {
    const open = this.requests.withId(response.id).toSorted((a, b) => b.time - a.time)
    const seen = [...this.used.withId(response.id), ...this.responses.withId(response.id)]
    const repeated = seen.some(({ time, digest }) => time === response.time && digest === response.digest)
    const request =
      open.find((one) => fits(one, response)) ??
      (repeated ? undefined : open.find((one) => one.place.file === response.place.file))
    if (!request) return repeated ? undefined : this.responses.add(response)
    this.requests.remove(request)
    yield this.join(request, response)
  }

  private join({ place, record }: Request, { id, time, digest, outcome }: Response): Entry {
    this.used.add({ id, time, digest, size: id.length })
    return { ...place, record: { ...record, ...outcome } }
  }
}

function caseless(name: string): string {
  return name.normalize('NFKC').trim().toLowerCase()
}

function requestOf(line: Fields, basics: Omit<Line, 'size'>): Request {
  const known = <Word extends string>(key: string, words: readonly Word[], otherwise: Word): Word => {
    const word = line.word(key, words)
    if (!word && line.label(key)) note(basics.place.file, `The ${key} ${shown(line.get(key))} became ${otherwise}.`)
    return word ?? otherwise
  }
  const record: ConsultationRecord = {
    record: 'consultation',
    sourceId: basics.id,
    createdAt: isoOf(basics.time),
    from: line.label('from_agent') ?? missing('from_agent'),
    to: line.label('to_agent'),
    question: line.text('question') ?? missing('question'),
    context: line.text('context') || undefined,
    priority: known('priority', PRIORITIES, 'MEDIUM'),
    type: known('consultation_type', TYPES, 'CLARIFICATION'),
    run: line.label('run_id'),
    thread: line.has('workspace') ? line.label('thread_id') : undefined,
  }
  return { ...basics, record, size: record.question.length + (record.context?.length ?? 0) + basics.id.length }
}

function responseOf(line: Fields, basics: Omit<Line, 'size'>): Response {
  let confidence = line.number('confidence')
  if (confidence !== undefined && (confidence < 0 || confidence > 1)) confidence = undefined
  if (confidence === undefined && line.text('confidence'))
    note(basics.place.file, `The confidence ${shown(line.get('confidence'))} is not from 0 to 1, and was left out.`)
  const outcome = {
    answer: line.text('answer') ?? missing('answer'),
    answeredBy: line.label('from_agent'),
    resolvedAt: isoOf(basics.time),
    decision: line.word('decision', ['APPROVED', 'REJECTED']),
    confidence,
    sources: line.texts('sources'),
  }
  const size = outcome.answer.length + outcome.sources.join().length + basics.id.length
  return { ...basics, outcome, size, digest: digestOf(outcome.answer) }
}

function unanswered({ place, record }: Request): Entry {
  return { ...place, record }
}

function unasked({ place, id }: Response): Entry {
  const advice = 'If the log was rotated, import its files together.'
  return { ...place, reason: `This RESPONSE has no unanswered REQUEST with the request_id ${shown(id)}. ${advice}` }
}
