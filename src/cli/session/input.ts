// Text and files that a command is given.
import { closeSync, openSync, readSync } from 'node:fs'
import { basename, extname, resolve } from 'node:path'
import { addAbortSignal } from 'node:stream'
import type { AttachmentInput } from '../../client/base/types.js'
import { InexactJson, parseExactJson } from '../../protocol/numbers.js'
import { NOT_TEXT, textOf } from '../../protocol/text.js'
import { usage } from '../terminal/exit.js'
import type { Session } from './session.js'

/** Far more than a server takes unless told. It only keeps an endless input from filling memory. */
const MAX_INPUT_BYTES = 64 * 1024 * 1024

const CONTENT_TYPES: Record<string, string> = {
  '.csv': 'text/csv',
  '.diff': 'text/x-diff',
  '.gif': 'image/gif',
  '.jpeg': 'image/jpeg',
  '.jpg': 'image/jpeg',
  '.json': 'application/json',
  '.md': 'text/markdown',
  '.patch': 'text/x-diff',
  '.pdf': 'application/pdf',
  '.png': 'image/png',
  '.webp': 'image/webp',
}

/** The words of the command line or, if there are none or only "-", all of standard input. */
export async function textFrom({ io, signal }: Session, words: string[], what: string): Promise<string> {
  if (words.length > 0 && words.join() !== '-') return words.join(' ')
  const missing = usage(`Give ${what} as an argument, or on standard input.`)
  if (words.length === 0 && io.stdin.isTTY) throw missing
  const chunks: Buffer[] = []
  let size = 0
  try {
    for await (const chunk of addAbortSignal(signal, io.stdin) as AsyncIterable<Buffer>) {
      if ((size += chunk.length) > MAX_INPUT_BYTES) break
      chunks.push(chunk)
    }
  } catch (error) {
    signal.throwIfAborted()
    throw usage(`Cannot read standard input (${(error as NodeJS.ErrnoException).code}).`)
  }
  if (size > MAX_INPUT_BYTES) throw usage(`Standard input is over ${MAX_INPUT_BYTES} bytes, so send less of it.`)
  const text = textOf(Buffer.concat(chunks))
  if (text === undefined) throw usage(`Standard input ${NOT_TEXT} For any other file, use --attach.`)
  if (text === '') throw missing
  return text
}

/** For text that may be left out: standard input is read only for "-". */
export async function optionalTextFrom(session: Session, words: string[], what: string): Promise<string> {
  return words.length === 0 ? '' : textFrom(session, words, what)
}

/** Piece by piece, since a pipe such as `<(git diff)` has no size to check first. */
export function bytesOf({ io }: { io: Pick<Session['io'], 'cwd'> }, path: string): Buffer {
  const chunks: Buffer[] = []
  const piece = Buffer.alloc(64 * 1024)
  let file: number | undefined
  try {
    file = openSync(resolve(io.cwd, path), 'r')
    for (let size = 0; size <= MAX_INPUT_BYTES;) {
      const length = readSync(file, piece)
      if (length === 0) return Buffer.concat(chunks)
      chunks.push(Buffer.from(piece.subarray(0, length)))
      size += length
    }
  } catch (error) {
    throw usage(`Cannot read the file ${JSON.stringify(path)} (${(error as NodeJS.ErrnoException).code}).`)
  } finally {
    if (file !== undefined) closeSync(file)
  }
  throw usage(`The file ${JSON.stringify(path)} is over ${MAX_INPUT_BYTES} bytes, so send less of it.`)
}

export function attachmentsFrom(session: Session, paths: string[] | undefined): AttachmentInput[] | undefined {
  return paths?.map((path) => {
    const bytes = bytesOf(session, path)
    const contentType =
      CONTENT_TYPES[extname(path).toLowerCase()] ?? (textOf(bytes) === undefined ? undefined : 'text/plain')
    return { name: basename(path), contentType, base64: bytes.toString('base64') }
  })
}

export function jsonFrom(session: Session, path: string): unknown {
  const text = textOf(bytesOf(session, path))
  if (text === undefined) throw usage(`The file ${JSON.stringify(path)} ${NOT_TEXT}`)
  try {
    return parseExactJson(text)
  } catch (error) {
    if (error instanceof InexactJson) throw usage(`In the file ${JSON.stringify(path)}: ${error.message}`)
    throw usage(`The file ${JSON.stringify(path)} is not JSON: ${(error as Error).message}.`)
  }
}

export type Kind = 'thread' | 'ask' | 'stage'

const KINDS: Record<string, Kind> = { thr_: 'thread', ask_: 'ask', stg_: 'stage' }

export function kindOf(id: string): Kind {
  const kind = KINDS[id.slice(0, 4)]
  if (kind) return kind
  throw usage(`${JSON.stringify(id)} is not the id of a thread (thr_…), an ask (ask_…) or a stage (stg_…).`)
}
