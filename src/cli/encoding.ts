// What counts as text: UTF-8, or UTF-16 with a byte order mark. Only a file known to be JSON allows more guesses.
import { Transform } from 'node:stream'
import { TextDecoder } from 'node:util'
import { encodingOf } from '../client/records/encoding.js'

function decoderFor(start: Buffer): TextDecoder {
  return new TextDecoder(encodingOf(start), { fatal: true })
}

function textOf(decoder: TextDecoder, bytes: Buffer | undefined, stream: boolean): string | undefined {
  try {
    const text = decoder.decode(bytes, { stream })
    return text.includes('\0') ? undefined : text
  } catch {
    return undefined
  }
}

/** Nothing, if the bytes are not text. */
export function decode(bytes: Buffer): string | undefined {
  return textOf(decoderFor(bytes), bytes, false)
}

/** The same for bytes that come in pieces. It fails at the first piece that is not text. */
export function decoding(): Transform {
  let decoder: TextDecoder | undefined
  const step = (bytes: Buffer | undefined, done: (error: Error | null, text?: string) => void): void => {
    decoder ??= bytes && decoderFor(bytes)
    const text = decoder ? textOf(decoder, bytes, bytes !== undefined) : ''
    done(text === undefined ? new Error('not text') : null, text)
  }
  return new Transform({
    transform: (bytes: Buffer, _, done) => step(bytes, done),
    flush: (done) => step(undefined, done),
  })
}
