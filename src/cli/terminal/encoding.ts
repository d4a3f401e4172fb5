import { Transform } from 'node:stream'
import { textDecoderFor } from '../../import/encoding.js'

/** Turns bytes into text as they come. It fails at the first piece that is not text. */
export function decoding(): Transform {
  let decode: ReturnType<typeof textDecoderFor> | undefined
  const step = (bytes: Buffer | undefined, done: (error: Error | null, text?: string) => void): void => {
    decode ??= bytes && textDecoderFor(bytes)
    const text = decode ? decode(bytes, bytes !== undefined) : ''
    done(text === undefined ? new Error('not text') : null, text)
  }
  return new Transform({
    transform: (bytes: Buffer, _, done) => step(bytes, done),
    flush: (done) => step(undefined, done),
  })
}
