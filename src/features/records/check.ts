// All that can be decided about a batch of records without the workspace's lock.
import { gunzipSync } from 'node:zlib'
import type { z } from 'zod'
import { invalid, quote, Refusal } from '../../base/errors.js'
import { checkCapabilities } from '../../core/identity/capabilities.js'
import type { Schemas } from '../../core/identity/schema-checker.js'
import type { Limits } from '../../core/input/limits.js'
import { cleanInput } from '../../core/input/text.js'
import type { Call } from '../../core/operations/call.js'
import { checkAttachments } from '../../core/work/threads/attachments.js'
import { InexactJson, parseExactJson } from '../../protocol/numbers.js'
import { FORMAT_VERSION } from '../../protocol/records.js'
import { shapesFor, type Shaped, type Shapes } from './shapes.js'

type Plain = Exclude<keyof Shapes, 'capability'>

export type CheckedCapability = Shaped<'capability'> & {
  columns: Awaited<ReturnType<typeof checkCapabilities>>[number]
}
export type Checked = { [Name in Plain]: Shaped<Name> }[Plain] | CheckedCapability

/** How many times a request's size its packed records may come to, all together. */
const EXPANSION = 8

const made = new WeakMap<Limits, Shapes>()

/** Each record in the form in which it is loaded, or the reason to skip it, and roughly their size in bytes. */
export async function checkRecords(
  call: Call & Schemas,
  records: readonly unknown[],
): Promise<{ checked: (Checked | Refusal)[]; size: number }> {
  const { limits } = call
  if (!made.has(limits)) made.set(limits, shapesFor(limits))
  const room = { bytes: EXPANSION * limits.maxRequestBytes }
  const results: (Checked | Refusal)[] = []
  let size = 0
  for (const given of records) {
    requireKnownVersion(given)
    try {
      const clean = cleanInput(unpack(given, room))
      size += clean.size
      const record = shape(made.get(limits)!, clean.value)
      if (record.record === 'capability') record.columns = (await checkCapabilities(call, [record]))[0]!
      if (record.record === 'attachment') Object.assign(record, checkAttachments(limits, [record])[0])
      results.push(record)
    } catch (error) {
      if (!(error instanceof Refusal) || error.retryable) throw error
      results.push(error)
    }
  }
  return { checked: results, size }
}

function fieldsOf(record: unknown): Record<string, unknown> {
  return typeof record === 'object' && record !== null ? (record as Record<string, unknown>) : {}
}

/** A newer version may give a known field another meaning, so none of it is loaded. */
function requireKnownVersion(given: unknown): void {
  const { record, version } = fieldsOf(given)
  if (record !== 'header' || typeof version !== 'number' || version <= FORMAT_VERSION) return
  throw invalid(
    `This export is in version ${version} of the format, and this server reads up to version ${FORMAT_VERSION}. Upgrade Parley.`,
  )
}

function unpack(given: unknown, room: { bytes: number }): unknown {
  const { record, gzip } = fieldsOf(given)
  if (record !== 'packed') return given
  const allowed = room.bytes
  // One that fails may have used all the room in doing so.
  room.bytes = 1
  try {
    const json = gunzipSync(Buffer.from(gzip as string, 'base64'), { maxOutputLength: allowed })
    room.bytes += allowed - json.length
    return parseExactJson(json.toString())
  } catch (error) {
    if (error instanceof InexactJson) throw invalid(error.message)
    throw invalid('gzip is damaged, or unpacks to more than one call may hold.')
  }
}

function shape(shapes: Shapes, given: unknown): Checked {
  const { record } = fieldsOf(given)
  if (typeof record !== 'string') throw invalid('It is not a record: an object whose "record" says what it holds.')
  if (!Object.hasOwn(shapes, record)) throw invalid(`${quote(record)} is not a kind of record.`)
  const result = shapes[record as keyof Shapes].safeParse(given)
  if (result.success) return Object.assign(result.data, { record }) as Checked
  throw invalid(explain(result.error.issues[0]!, given))
}

function explain({ path, message }: z.core.$ZodIssue, given: unknown): string {
  const field = path.join('.')
  if (path.reduce((value, key) => fieldsOf(value)[key as string], given) == null) return `${field} is missing.`
  if (/^[A-Z]/.test(message)) return `${field}: ${message}.`
  return /^[[.]/.test(message) ? field + message : `${field} ${message.trimStart()}`
}
