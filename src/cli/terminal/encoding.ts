import { Transform } from 'node:stream'
import { decoderFor, textOf } from '../../protocol/text.js'

/** Turns bytes into text as they come. It fails at the first piece that is not text. */
export function decoding(): Transform {
  let decoder: ReturnType<typeof decoderFor> | undefined
  return new Transform({
    transform(bytes: Buffer, _, done) {
      const text = textOf(bytes, (decoder ??= decoderFor(bytes)))
      done(text === undefined ? new Error('not text') : null, text)
    },
    flush(done) {
      try {
        done(null, decoder?.decode())
      } catch (error) {
        done(error as Error)
      }
    },
  })
}
