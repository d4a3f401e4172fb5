// A file's bytes, unpacked if it is gzipped.
import { BadFile } from './entries.js'

export type Bytes = AsyncIterable<Uint8Array>

const SQLITE_HEADER = 'SQLite format 3\0'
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
  for (let step; start.length < SQLITE_HEADER.length && !(step = await pieces.next()).done;)
    start = start.length > 0 ? Uint8Array.from([...start, ...step.value]) : step.value
  async function* all(): AsyncGenerator<Uint8Array, void> {
    yield start
    yield* { [Symbol.asyncIterator]: () => pieces }
  }
  return { start: start.subarray(0, SQLITE_HEADER.length), bytes: all() }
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

export function isGzip(start: Uint8Array): boolean {
  return start[0] === 0x1f && start[1] === 0x8b
}

export function isSqlite(start: Uint8Array): boolean {
  return String.fromCharCode(...start) === SQLITE_HEADER
}
