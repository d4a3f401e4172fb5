// Recognises each value of a JSON file by its content, and hands it to the reader of its format.
import { decoded, NOT_TEXT } from '../protocol/text.js'
import type { Bytes } from './bytes.js'
import { isAgentCard, isTool, readAgentCard, readTool, readToolList, type CardNames } from './capabilities.js'
import { isConsultationLine, type ConsultationLogs } from './consultations.js'
import {
  attempt,
  BadFile,
  BadRecord,
  ForeignFile,
  note,
  UnknownFile,
  within,
  type Entry,
  type FileReport,
  type Format,
  type Place,
} from './entries.js'
import { Fields, isObject, shown } from './fields.js'
import { JsonValues, type Found } from './json-values.js'
import { noteQuoted, parseStrictly } from './json.js'
import { Exports, isParleyRecord } from './own-format.js'
import { isConversation, readConversation } from './personaut.js'

/** Keys under which programs keep what Parley reads. */
const WRAPPERS = ['conversationHistory', 'result', 'agentCard', 'card', 'agents']
const MAX_WRAPPING = 4
/** A file is given up after so many values of which none is known. */
const MAX_STRANGERS = 1000

export interface JsonContext {
  logs: ConsultationLogs
  cards: CardNames
  /** Who gets the capabilities, whatever the file says. */
  agent: string | undefined
  /** Who gets them if nothing says. */
  defaultAgent: string | undefined
}

export class JsonFile {
  private readonly exports = new Exports()
  /** Reported only once the file turns out to be of a known format. Otherwise one message says it all. */
  private strangers: (Place & { reason: string })[] = []
  private verdict: BadFile | undefined
  private server: string | undefined
  private last: Place

  constructor(
    private readonly file: FileReport,
    private readonly context: JsonContext,
  ) {
    this.last = { file, at: 'line 1' }
  }

  async *read(start: Uint8Array, bytes: Bytes): AsyncGenerator<Iterable<Entry>, void> {
    const values = new JsonValues()
    try {
      for await (const text of decoded(bytes)) {
        yield this.entries(values.push(text))
        if (this.strangers.length > MAX_STRANGERS) break
      }
    } catch (error) {
      if (!(error instanceof TypeError)) throw error
      if (this.file.format) throw new BadFile(`It was read only up to line ${values.line}, since it ${NOT_TEXT}`)
      // One that begins as JSON does was meant for import, even if it only lies in a folder.
      throw new (/^\W*[[{]/.test(String.fromCharCode(...start)) ? BadFile : UnknownFile)(`It ${NOT_TEXT}`)
    }
    yield this.entries(values.end())
    if (!this.file.format) throw this.verdict ?? new BadFile('It is empty, or holds no records.')
    yield this.exports.end(this.last)
  }

  private *entries(values: Found[]): Generator<Entry, void> {
    for (const found of values) {
      const place = {
        file: this.file,
        at: `line ${found.line}${found.index === undefined ? '' : `, $[${found.index}]`}`,
      }
      this.last = place
      if ('value' in found) {
        for (const number of found.nulled ?? [])
          note(this.file, `${number} became null, since JSON has no such number.`)
        noteQuoted(place, found)
        yield* this.value(found.value, place, 0)
      } else {
        this.exports.passOver()
        this.verdict ??= found.opens ? new BadFile(found.problem) : new UnknownFile(found.problem)
        yield* this.stranger({ ...place, reason: found.problem })
      }
    }
  }

  private *value(value: unknown, place: Place, depth: number): Generator<Entry, void> {
    if (Array.isArray(value) && depth < MAX_WRAPPING) {
      for (const [i, item] of value.entries()) yield* this.value(item, within(place, `[${i}]`), depth + 1)
      return
    }
    const fields = new Fields(isObject(value) ? value : {})
    const server = fields.object('serverInfo').get('name')
    if (typeof server === 'string' && server.trim()) this.server = server.trim()
    const format = formatOf(fields)
    if (format) {
      this.file.format ??= format
      yield* this.strangers.splice(0)
      return yield* attempt(place, () => this.record(format, fields, place))
    }
    const wrapper = depth < MAX_WRAPPING && WRAPPERS.find((key) => fields.has(key))
    if (wrapper && !isChatLine(fields))
      return yield* this.value(unwrapped(fields.get(wrapper), place), within(place, `.${wrapper}`), depth + 1)
    // An MCP server's answer to "initialize", which only names it.
    if (server !== undefined) return
    this.verdict ??= foreign(value, fields)
    const { format: known } = this.file
    if (known && known !== 'parley' && isObject(value))
      return yield* attempt(place, () => this.record(known, fields, place))
    yield* this.stranger({ ...place, reason: `It is ${described(value)}, which is no record that Parley knows.` })
  }

  private record(format: Format, fields: Fields, place: Place): Iterable<Entry> {
    const { logs, cards, agent, defaultAgent } = this.context
    if (format === 'parley') return this.exports.read(fields, place)
    if (format === 'consultations') return logs.read(fields, place)
    if (format === 'personaut') return readConversation(fields, place)
    if (format === 'agent-card' && isAgentCard(fields)) return readAgentCard(fields, place, agent, cards)
    const owner = agent ?? this.server ?? defaultAgent
    if (isTool(fields)) return readTool(fields, place, owner)
    if (fields.has('tools')) return readToolList(fields, place, owner)
    throw new BadRecord(`It is ${described(fields.raw)}, which is neither an agent card nor a tool with a schema.`)
  }

  private *stranger(entry: Place & { reason: string }): Generator<Entry, void> {
    if (this.file.format) yield entry
    else this.strangers.push(entry)
  }
}

function formatOf(value: Fields): Format | undefined {
  if (isParleyRecord(value)) return 'parley'
  if (isConsultationLine(value)) return 'consultations'
  if (isConversation(value)) return 'personaut'
  if (isAgentCard(value)) return 'agent-card'
  return Array.isArray(value.get('tools')) || isTool(value) ? 'mcp-tools' : undefined
}

/** Editors keep an extension's state as JSON inside a string. */
function unwrapped(value: unknown, place: Place): unknown {
  if (typeof value !== 'string') return value
  try {
    const read = parseStrictly(value)
    noteQuoted(place, read)
    return read.value
  } catch {
    return value
  }
}

function isChatLine(value: Fields): boolean {
  return value.has('thread_id') && value.has('message_id', 'message_type', 'run_id')
}

function described(value: unknown): string {
  const keys = isObject(value) ? Object.keys(value) : []
  if (keys.length === 0) return shown(value)
  return `an object with ${keys.slice(0, 4).map(shown).join(', ')}${keys.length > 4 ? ' and more' : ''}`
}

function foreign(value: unknown, fields: Fields): ForeignFile {
  const advice = adviceOn(fields)
  return advice ? new ForeignFile(advice) : new UnknownFile(`It is JSON of an unknown kind: ${described(value)}.`)
}

function adviceOn(fields: Fields): string | undefined {
  if (isChatLine(fields))
    return 'It is a log of messages, such as agent_chat.jsonl, which lacks their threads. Import registry.db, or what "parley export" writes.'
  if (Array.isArray(fields.get('conversations')))
    return "It is Personaut's index, which holds no messages. Import the folder that it lies in."
  if (fields.has('jsonrpc') && fields.has('error'))
    return 'It is a JSON-RPC error, not a result. Ask the server for its tools again.'
  return undefined
}
