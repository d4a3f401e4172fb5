// Parley's messages as A2A's parts, and the other way round.
import { Part } from '@a2a-js/sdk'
import type { AttachmentInput, Message } from '../../client/base/types.js'
import type { Turn } from '../../client/host/turn.js'
import type { Outcome } from '../driver.js'

export function textPart(...texts: (string | false | null | undefined)[]): Part {
  return Part.fromJSON({ text: texts.filter(Boolean).join('\n\n') })
}

export async function fileParts({ connection, signal }: Turn, messages: Message[]): Promise<Part[]> {
  const parts: Part[] = []
  for (const { name, contentType, url } of messages.flatMap(({ attachments }) => attachments)) {
    const value = Buffer.from(await connection.download({ url }, { signal }))
    parts.push({ content: { $case: 'raw', value }, filename: name, mediaType: contentType, metadata: undefined })
  }
  return parts
}

/** Pieces of text are joined as they were streamed. Data becomes JSON, and a URL is named and never fetched. */
export function textIn(parts: Part[] = []): string {
  let text = ''
  let wasText = true
  for (const { content } of parts) {
    if (!content || content.$case === 'raw') continue
    const isText = content.$case === 'text'
    if (text && !(isText && wasText)) text += '\n\n'
    text += content.$case === 'data' ? JSON.stringify(content.value) : content.value
    wasText = isText
  }
  return text.toWellFormed()
}

export function filesIn(parts: Part[] = [], name?: string): AttachmentInput[] {
  return parts.flatMap(({ content, filename, mediaType }) =>
    content?.$case === 'raw'
      ? {
          name: filename || name || 'file',
          contentType: mediaType || undefined,
          base64: Buffer.from(content.value).toString('base64'),
        }
      : [],
  )
}

/** `pieces` are artifacts, or one message. */
export function resultOf(pieces: { parts: Part[]; name?: string }[]): Outcome {
  const texts = pieces.map(({ parts }) => textIn(parts)).filter(Boolean)
  const attachments = pieces.flatMap(({ parts, name }) => filesIn(parts, name))
  return { result: Buffer.from(texts.join('\n\n')), extras: { attachments } }
}
