// The one place where users' bytes become text: UTF-8, unless a byte order mark names UTF-16. Nothing is guessed.
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js'

/** Follows the name of what was refused, as in "The file is not text…". */
export const NOT_TEXT = 'is not text in UTF-8, or in UTF-16 with a byte order mark. Save it again as UTF-8.'

function decoderFor(start: Uint8Array): InstanceType<typeof TextDecoder> {
  return new TextDecoder(getBOMEncoding(start) ?? 'utf-8', { fatal: true })
}

/** Nothing, if the bytes cannot be decoded or hold NUL. */
export function textOf(bytes: Uint8Array): string | undefined {
  try {
    const text = decoderFor(bytes).decode(bytes)
    return text.includes('\0') ? undefined : text
  } catch {
    return undefined
  }
}

/** Text as its bytes come. It throws a TypeError where they cannot be decoded, and at NUL near their start. */
export async function* decoded(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<string, void> {
  let decoder: ReturnType<typeof decoderFor> | undefined
  for await (const piece of bytes) {
    const first = !decoder
    const text = (decoder ??= decoderFor(piece)).decode(piece, { stream: true })
    // Further on, it is more likely what a crash left in a log than the sign of a binary file.
    if (first && text.slice(0, 16).includes('\0')) throw new TypeError('The bytes are not text.')
    yield text
  }
  yield decoder?.decode() ?? ''
}
