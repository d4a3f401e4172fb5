// A file's bytes, unpacked if need be, and what its first bytes say about it.
import { encodingOfJson, joined } from './encoding.js'
import { BadFile } from './entries.js'

export type Bytes = AsyncIterable<Uint8Array>

const PEEK_LENGTH = 1024
/** Bounds what one step of unpacking or parsing holds. */
const MAX_PIECE = 64 * 1024

/** Not every browser can iterate a stream. */
export async function* piecesOf(stream: Bytes | ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array, void> {
  for await (const piece of 'getReader' in stream ? reading(stream) : stream)
    for (let i = 0; i < piece.length; i += MAX_PIECE) yield piece.subarray(i, i + MAX_PIECE)
}

async function* reading(stream: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array, void> {
  const reader = stream.getReader()
  try {
    for (let step = await reader.read(); !step.done; step = await reader.read()) yield step.value
  } finally {
    await reader.cancel().catch(() => {})
  }
}

/** The first bytes, and then all of them. */
export async function peek(bytes: Bytes): Promise<{ start: Uint8Array; bytes: Bytes }> {
  const pieces = bytes[Symbol.asyncIterator]()
  let start: Uint8Array = new Uint8Array()
  for (let step; start.length < PEEK_LENGTH && !(step = await pieces.next()).done;) start = joined(start, step.value)
  async function* all(): AsyncGenerator<Uint8Array, void> {
    yield start
    yield* { [Symbol.asyncIterator]: () => pieces }
  }
  return { start: start.subarray(0, PEEK_LENGTH), bytes: all() }
}

/** Writes a piece only when the last one's output has been taken, since Node's stream would queue without bound. */
export async function* gunzip(bytes: Bytes): AsyncGenerator<Uint8Array, void> {
  const stream = new DecompressionStream('gzip')
  const writer = stream.writable.getWriter()
  const reader = (stream.readable as ReadableStream<Uint8Array>).getReader()
  const read = (): Promise<Uint8Array | 'done' | 'damaged'> =>
    reader.read().then(
      ({ value }) => value ?? 'done',
      () => 'damaged',
    )
  const ignore = (): undefined => undefined
  let next = read()
  try {
    for await (const piece of bytes) {
      const written = writer.write(piece as Uint8Array<ArrayBuffer>).then(ignore, ignore)
      let output
      for (; typeof (output = await Promise.race([next, written])) === 'object'; next = read()) yield output
      if (output) break
    }
    writer.close().catch(ignore)
    for (let output; typeof (output = await next) === 'object'; next = read()) yield output
    if ((await next) === 'damaged') throw new BadFile('Its gzip data is cut off or damaged. Copy the file again.')
  } finally {
    reader.cancel().catch(ignore)
  }
}

function latin(start: Uint8Array): string {
  return String.fromCharCode(...start)
}

export function isGzip(start: Uint8Array): boolean {
  return start[0] === 0x1f && start[1] === 0x8b
}

export function isSqlite(start: Uint8Array): boolean {
  return latin(start).startsWith('SQLite format 3\0')
}

/* eslint-disable no-control-regex -- These are the first bytes of binary files. */
const PACKED: [RegExp, string][] = [
  [/^PK[\x03\x05]/, 'It is a zip archive. Unzip it, and import the files or the folder.'],
  [/^[^]{257}ustar[\0 ]/, 'It is a tar archive. Unpack it, and import the files or the folder.'],
  [/^(BZh\d|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!)/, 'It is compressed, but not with gzip. Unpack it first.'],
  [/^\x37\x7f\x06[\x82\x83]/, "It is a SQLite database's write-ahead log. Import the database that lies beside it."],
  [/^(\xff\xfe\0\0|\0\0\xfe\xff|[[{]\0\0\0|\0\0\0[[{])/, 'It is in UTF-32. Save it as UTF-8.'],
]
/* eslint-enable no-control-regex */

const SQL = /^\s*(--.*\s+)*(PRAGMA|BEGIN TRANSACTION|CREATE TABLE|INSERT INTO)\b/i

/** What to do about a file that plainly is not JSON. */
export function adviceOn(start: Uint8Array): string | undefined {
  const packed = PACKED.find(([mark]) => mark.test(latin(start)))
  if (packed) return packed[1]
  const text = new TextDecoder(encodingOfJson(start)).decode(start)
  if (SQL.test(text))
    return 'It is SQL text, not a database. Make one with "sqlite3 registry.db < FILE", and import that.'
  if (/^\s*</.test(text)) return 'It is HTML or XML, such as a page saved in place of the file. Fetch the JSON itself.'
  return text.includes('\0') && !/[{}]/.test(text.slice(0, 4) + text.replaceAll('\0', '').charAt(0))
    ? 'It is neither text nor a SQLite database.'
    : undefined
}
