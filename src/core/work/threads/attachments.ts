import { invalid, quote, Refusal } from '../../../base/errors.js'
import { byId, newId } from '../../../base/ids.js'
import type { Attachment, Message } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { View } from '../../identity/view.js'
import { checkList, checkName, type Maybe } from '../../input/checks.js'
import type { Limits } from '../../input/limits.js'
import type { Call } from '../../operations/call.js'

export interface AttachmentInput {
  name: string
  contentType?: Maybe<string>
  base64: string
}

export interface CheckedAttachment {
  name: string
  contentType: string
  base64: string
}

export function checkAttachments(limits: Limits, inputs: Maybe<readonly AttachmentInput[]>): CheckedAttachment[] {
  return checkList(limits, 'attachments', inputs).map((input) => {
    const name = checkName("An attachment's name", input.name)
    const contentType = checkName(`The contentType of ${quote(name)}`, input.contentType ?? 'application/octet-stream')
    // Encoders wrap lines and may leave padding out. Anything else that Node would skip is a mistake.
    const base64 = input.base64.replace(/\s+/g, '').replace(/={1,2}$/, '')
    if (/[^\w+/-]/.test(base64) || base64.length % 4 === 1)
      throw invalid(`The attachment ${quote(name)} is not valid base64. Encode its bytes, with no data: prefix.`)
    const size = Buffer.byteLength(base64, 'base64')
    if (size > limits.maxAttachmentBytes) {
      throw new Refusal(
        'TOO_LARGE',
        `The attachment ${quote(name)} is ${size} bytes, and the limit is ${limits.maxAttachmentBytes}. Compress or split it.`,
      )
    }
    return { name, contentType, base64 }
  })
}

export function attach(tx: Tx, message: Message, attachments: CheckedAttachment[]): void {
  for (const { name, contentType, base64 } of attachments) {
    const data = Buffer.from(base64, 'base64')
    const shared = { id: newId('att'), workspaceId: tx.workspaceId, threadId: message.threadId }
    tx.attachments.insert({ ...shared, messageId: message.id, name, contentType, size: data.length })
    tx.attachmentBodies.insert({ ...shared, data })
  }
}

/** A message's attachments, to send them again. */
export async function copyAttachments(tx: Tx, messageId: string): Promise<CheckedAttachment[]> {
  const attachments = await tx.attachments.findCurrent({ messageId }, (one) => one.messageId === messageId)
  return Promise.all(
    attachments.sort(byId).map(async ({ id, name, contentType }) => {
      const { data } = await tx.attachmentBodies.require(id)
      return { name, contentType, base64: Buffer.from(data).toString('base64') }
    }),
  )
}

export async function readAttachment(call: Call, id: string): Promise<Attachment & { data: Uint8Array }> {
  const attachment = await new View(call).require('attachment', id)
  const { data } = await call.reader.attachmentBody.findUniqueOrThrow({ where: { id: attachment.id } })
  return { ...attachment, data }
}
