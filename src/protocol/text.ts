// The one place where users' bytes become text: UTF-8, unless a byte order mark names UTF-16. Nothing is guessed.
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js'

/** Follows the name of what was refused, as in "The file is not text…". */
export const NOT_TEXT = 'is not text in UTF-8, or in UTF-16 with a byte order mark. Save it again as UTF-8.'

/** For bytes that begin with `start`. It throws at any that are not in their encoding. */
export function decoderFor(start: Uint8Array): InstanceType<typeof TextDecoder> {
  return new TextDecoder(getBOMEncoding(start) ?? 'utf-8', { fatal: true })
}

/** Nothing, if the bytes cannot be decoded or hold NUL. With a decoder, they are one piece of a longer text. */
export function textOf(bytes: Uint8Array, decoder?: ReturnType<typeof decoderFor>): string | undefined {
  try {
    const text = (decoder ?? decoderFor(bytes)).decode(bytes, { stream: decoder !== undefined })
    return text.includes('\0') ? undefined : text
  } catch {
    return undefined
  }
}
