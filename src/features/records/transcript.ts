// Records as Markdown. Only this file's own words start a line. Users' text is in code spans, or in indented code
// blocks, which nothing inside them can end.
import type * as Format from '../../protocol/records.js'

/** Controls but tab and line feed, and the characters that reorder a line. */
// eslint-disable-next-line no-control-regex -- Control characters are what this looks for.
const UNSAFE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g

function plain(text: string): string {
  return text.replace(/\r\n?|[\u2028\u2029]/g, '\n').replace(UNSAFE, '\uFFFD')
}

function span(value: Format.ActorName): string {
  const text =
    plain(typeof value === 'string' ? value : value.name)
      .replace(/\s+/g, ' ')
      .trim() || '…'
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0)
  const ticks = '`'.repeat(longest + 1)
  return longest > 0 ? `${ticks} ${text} ${ticks}` : ticks + text + ticks
}

function block(text: string | undefined, label?: string): string {
  const shown = plain(text ?? '').trimEnd()
  if (!shown) return ''
  return `${label ? `${label}:\n\n` : ''}${shown.replace(/^(?=.)/gm, '    ')}\n\n`
}

function line(start: string, ...parts: (string | false | undefined)[]): string {
  return `${start}${parts.filter(Boolean).join(' · ')}\n\n`
}

function between(from: Format.ActorName, to: Format.ActorName | undefined): string {
  return to === undefined ? span(from) : `${span(from)} → ${span(to)}`
}

function opening(thread: Format.ThreadRecord): string {
  const { title, sourceId, parent, child, participants, run, status, createdAt, completedAt } = thread
  return (
    line('## ', `${child ? 'Thread' : 'Conversation'} ${span(title)}`) +
    line(
      '',
      `${status} ${completedAt ? `at ${completedAt}` : 'when exported'}`,
      `opened at ${createdAt} by ${between(parent, child)}`,
      participants && `with ${participants.map(span).join(', ')}`,
      run && `run ${span(run)}`,
      `id ${span(sourceId)}`,
    ) +
    (thread.attempts ?? []).map(attemptLine).join('')
  )
}

function attemptLine({ number, agent, worker, startedAt, outcome, endedAt, error }: Format.AttemptEntry): string {
  const by = `by ${span(agent)}${worker === undefined ? '' : ` on the worker ${span(worker)}`}`
  const end = outcome ? `${outcome} at ${endedAt}` : 'going on when exported'
  return line(`Attempt ${number} `, by, `began at ${startedAt}`, end, error && span(error))
}

function outcome({
  status,
  decision,
  answeredBy,
  resolvedAt,
  confidence,
}: Format.QuestionRecord | Format.ConsultationRecord) {
  const how = `${decision ?? status}${answeredBy ? ` by ${span(answeredBy)}` : ''}${resolvedAt ? ` at ${resolvedAt}` : ''}`
  return line('Outcome: ', how, confidence !== undefined && `confidence ${confidence}`)
}

function textOf(record: Format.ParleyRecord): string {
  switch (record.record) {
    case 'header':
      return (
        line('# ', 'Parley transcript') +
        line('', `Workspace ${span(record.workspace ?? '')}`, `exported at ${record.exportedAt}`)
      )
    case 'thread':
      return opening(record)
    case 'message': {
      const { type, from, to, createdAt, progress, content } = record
      return line('### ', type, between(from, to), createdAt, progress !== undefined && `${progress}%`) + block(content)
    }
    case 'note':
      return line('Note: ', span(record.text), record.at)
    case 'attachment':
      return line('Attached: ', span(record.name))
    case 'question':
      return outcome(record)
    case 'consultation': {
      const { type, from, to, createdAt, priority, question, context, answer, sources } = record
      return (
        line('## ', `Consultation ${between(from, to)}`, type, priority, createdAt) +
        block(question) +
        block(context, 'Context') +
        outcome(record) +
        block(answer) +
        block(sources?.join('\n'), 'Sources')
      )
    }
    case 'settings':
    case 'actor':
    case 'capability':
    case 'stage':
    case 'step':
    case 'usage':
    case 'packed':
    case 'end':
      return ''
  }
}

export async function* transcriptOf(records: AsyncIterable<Format.ParleyRecord>): AsyncGenerator<string> {
  /** How the thread in hand ended, unless one of its messages says the same. */
  let ending: Pick<Format.ThreadRecord, 'result' | 'error'> = {}
  const end = (): string => {
    const text = block(ending.result, '### Result') + block(ending.error, '### Error')
    ending = {}
    return text
  }
  for await (const record of records) {
    if (record.record === 'thread' || record.record === 'consultation') yield end()
    if (record.record === 'thread') ending = { result: record.result, error: record.error }
    if (record.record === 'message' && record.type === 'COMPLETION' && record.content === ending.result)
      ending.result = undefined
    yield textOf(record)
  }
  yield `${end()}End of transcript.\n`
}
