// A2A's parts to a message's content and attachments, and back.
//
// Text, data and URLs all go into the content, because that is what a child reads through any door. Where
// each one ends is noted under `a2a` in the metadata, so that the history gives back what the client sent.
import type { Part } from '@a2a-js/sdk'
import { z } from 'zod'
import { checkJson, checkList } from '../../core/input/checks.js'
import type { Limits } from '../../core/input/limits.js'
import type { BodyInput } from '../../core/work/threads/post.js'
import { numberProblem } from '../../protocol/numbers.js'
import type { Message } from '../../store/models.js'
import { jsonObject, metadataOf } from '../shape.js'
import type { SentMessage, SentPart } from './params.js'

const SEPARATOR = '\n\n'

const Note = z.object({
  messageId: z.string(),
  extensions: z.array(z.string()).optional(),
  referenceTaskIds: z.array(z.string()).optional(),
  /** Left out for one plain text part. */
  parts: z
    .array(
      z.object({
        kind: z.enum(['text', 'data', 'url', 'raw']),
        length: z.int().min(0).optional(),
        filename: z.string().optional(),
        mediaType: z.string().optional(),
        metadata: jsonObject.optional(),
      }),
    )
    .optional(),
})
type Note = z.output<typeof Note>

export function bodyOf(limits: Limits, message: SentMessage, metadata: object): BodyInput {
  const { messageId, extensions, referenceTaskIds } = message
  const parts = checkList(limits, 'parts', message.parts)
  const texts = parts.map(
    ({ text, url, data }, i) =>
      text ?? url ?? (data === null ? 'null' : checkJson(limits, `parts[${i}].data`, data, limits.maxContentBytes)),
  )
  const layout = parts.map((part, i) => {
    const { filename, mediaType, metadata } = part
    return { kind: kindOf(part), length: texts[i]?.length, filename, mediaType, metadata }
  })
  const plain =
    layout.length === 1 &&
    layout.every((part) => part.kind === 'text' && !(part.filename ?? part.mediaType ?? part.metadata))
  const a2a: Note = { messageId, extensions, referenceTaskIds, parts: plain ? undefined : layout }
  return {
    content: texts.filter((text) => text !== null).join(SEPARATOR),
    metadata: { ...metadata, a2a },
    attachments: parts.flatMap(({ raw, filename, mediaType }, i) =>
      raw === undefined ? [] : { name: filename ?? `part-${i + 1}`, contentType: mediaType, base64: raw },
    ),
  }
}

function kindOf({ text, raw, url }: SentPart): 'text' | 'raw' | 'url' | 'data' {
  return text !== undefined ? 'text' : raw !== undefined ? 'raw' : url !== undefined ? 'url' : 'data'
}

export function partOf(content: Part['content'], rest: Partial<Part> = {}): Part {
  return { content, filename: rest.filename ?? '', mediaType: rest.mediaType ?? '', metadata: rest.metadata }
}

export function textPart(value: string): Part {
  return partOf({ $case: 'text', value })
}

/** Undefined if the text is not JSON, or holds a number that would change as data. */
export function dataIn(text: string): Part['content'] {
  if (numberProblem(text)) return undefined
  try {
    return { $case: 'data', value: JSON.parse(text) }
  } catch {
    return undefined
  }
}

/** What a stored message says, given the parts for its attachments, and its metadata without the note. */
export function unpack(
  message: Message,
  files: Part[],
): Omit<Partial<Note>, 'parts'> & { parts: Part[]; metadata: Record<string, unknown> } {
  const all = metadataOf(message)
  const { a2a, ...others } = all
  const note = Note.safeParse(a2a).data
  const plain = message.content === '' && files.length > 0 ? files : [textPart(message.content), ...files]
  return { ...note, metadata: note ? others : all, parts: laidOut(message.content, files, note?.parts) ?? plain }
}

/** Any door can write metadata, so a layout counts only if it accounts for exactly what the message holds. */
function laidOut(content: string, files: Part[], layout: Note['parts']): Part[] | undefined {
  if (!layout?.length) return undefined
  const unused = [...files]
  const texts: string[] = []
  let start = 0
  const parts = layout.map(({ kind, length = 0, ...rest }) => {
    if (kind === 'raw') return partOf(unused.shift()?.content, rest)
    const value = content.slice(start, start + length)
    start += length + SEPARATOR.length
    texts.push(value)
    return partOf(kind === 'data' ? dataIn(value) : { $case: kind, value }, rest)
  })
  const exact = texts.join(SEPARATOR) === content && unused.length === 0 && parts.every((part) => part.content)
  return exact ? parts : undefined
}
