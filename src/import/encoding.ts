// How bytes become text.

/** The encoding that a byte order mark names, and otherwise UTF-8. */
export function encodingOf([first, second]: Uint8Array): string {
  return first === 0xff && second === 0xfe ? 'utf-16le' : first === 0xfe && second === 0xff ? 'utf-16be' : 'utf-8'
}

/** Nothing, if the bytes are not text: UTF-8, or UTF-16 with a byte order mark, without NUL. */
export function textOf(bytes: Uint8Array): string | undefined {
  return textDecoderFor(bytes)(bytes, false)
}

/** The same for bytes that come in pieces. `more` says whether another will follow. */
export function textDecoderFor(
  start: Uint8Array,
): (piece: Uint8Array | undefined, more: boolean) => string | undefined {
  const decoder = new TextDecoder(encodingOf(start), { fatal: true })
  return (piece, more) => {
    try {
      const text = decoder.decode(piece, { stream: more })
      return text.includes('\0') ? undefined : text
    } catch {
      return undefined
    }
  }
}

/** Stands for bytes that cannot be decoded. JSON allows it nowhere, so the record that holds it is not imported. */
export const UNDECODED = '\x1a'

/** Bytes 0x80 to 0x9f. Some versions of Node decode Windows-1252 as Latin-1, which lacks them. */
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ'
/** Western text seldom has so many bytes over 0x7f in a row. Korean, Chinese, Japanese and Russian mostly do. */
const FOREIGN_RUN = 4

const strict = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true })
const lenient = new TextDecoder('utf-8', { ignoreBOM: true })

function utf8(bytes: Uint8Array): string | undefined {
  try {
    return strict.decode(bytes)
  } catch {
    return undefined
  }
}

export function joined(first: Uint8Array, second: Uint8Array): Uint8Array {
  if (first.length === 0) return second
  const both = new Uint8Array(first.length + second.length)
  both.set(first)
  both.set(second, first.length)
  return both
}

/** JSON begins with ASCII, which gives UTF-16 away even where it has no mark. */
export function encodingOfJson(start: Uint8Array): string {
  const [a, b, c, d] = start
  return a && b === 0 && c && d === 0 ? 'utf-16le' : a === 0 && b && c === 0 && d ? 'utf-16be' : encodingOf(start)
}

/** Decodes a JSON file piece by piece. What is not UTF-8 in it is taken as Windows-1252, if it looks like that. */
export class JsonDecoder {
  sawWindows1252 = false
  private foreign = false
  private held: Uint8Array = new Uint8Array()
  private readonly wide: InstanceType<typeof TextDecoder> | undefined

  constructor(start: Uint8Array) {
    const encoding = encodingOfJson(start)
    if (encoding !== 'utf-8') this.wide = new TextDecoder(encoding)
  }

  push(piece: Uint8Array): string {
    if (this.wide) return this.wide.decode(piece, { stream: true })
    const bytes = joined(this.held, piece)
    // The last run of high bytes may go on in the next piece. A very long one is cut before its last character.
    let end = bytes.findLastIndex((byte) => byte < 0x80) + 1
    if (bytes.length - end > 4096) end = bytes.findLastIndex((byte, i) => byte >= 0xc0 || i < bytes.length - 4)
    this.held = bytes.subarray(end)
    return utf8(bytes.subarray(0, end)) ?? this.mixed(bytes.subarray(0, end))
  }

  end(): string {
    return this.wide ? this.wide.decode() : lenient.decode(this.held)
  }

  /** Run by run, because a log can have been written to by programs that disagree. */
  private mixed(bytes: Uint8Array): string {
    const parts: (string | Uint8Array)[] = []
    let longRuns = 0
    for (let start = 0, end = 0; start < bytes.length; start = end) {
      const high = bytes[start]! >= 0x80
      while (end < bytes.length && bytes[end]! >= 0x80 === high) end++
      const run = bytes.subarray(start, end)
      // No line of JSON ends inside a string, so this one was cut off, perhaps within a character.
      const text = bytes[end] === 0x0a || bytes[end] === 0x0d ? lenient.decode(run) : utf8(run)
      if (text === undefined) longRuns += run.length >= FOREIGN_RUN ? run.length : -run.length
      parts.push(text ?? run)
    }
    this.foreign ||= longRuns > 0
    return parts.map((part) => (typeof part === 'string' ? part : this.legacy(part))).join('')
  }

  private legacy(run: Uint8Array): string {
    if (this.foreign) return UNDECODED
    this.sawWindows1252 = true
    return Array.from(run, (byte) => WINDOWS_1252[byte - 0x80] ?? String.fromCharCode(byte)).join('')
  }
}
