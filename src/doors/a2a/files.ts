import type { Part } from '@a2a-js/sdk'
import { deeperThan } from '../../core/input/checks.js'
import { readAttachment } from '../../core/work/threads/attachments.js'
import { textOf } from '../../protocol/text.js'
import type { Attachment } from '../../store/models.js'
import type { Request } from './address.js'
import { dataIn, partOf } from './parts.js'

/** The SDK's client refuses an event of more than 4 MiB, which has to hold a result and some history too. */
const INLINE_BYTES = 512 * 1024

/** Attachments as the parts of one response or event: their bytes while those fit, and then links. */
export class Files {
  private room = INLINE_BYTES

  constructor(private readonly request: Request) {}

  async partFor({ id, name: filename, contentType: mediaType, size }: Attachment): Promise<Part> {
    const { call, baseUrl } = this.request
    if (size > this.room)
      return partOf({ $case: 'url', value: `${baseUrl}/attachments/${id}` }, { filename, mediaType })
    this.room -= size
    const { data } = await readAttachment(call, id)
    return partOf({ $case: 'raw', value: Buffer.from(data) }, { filename, mediaType })
  }

  /** As `partFor`, but JSON is a data part. That is how a child on another door returns structured data. */
  async outputFor(attachment: Attachment): Promise<Part> {
    const part = await this.partFor(attachment)
    if (part.content?.$case !== 'raw' || !/^application\/json\s*(;|$)/i.test(part.mediaType)) return part
    const data = dataIn(textOf(part.content.value) ?? '')
    const usable = data && data.value !== null && !deeperThan(data.value, this.request.call.limits.maxMetadataDepth)
    return usable ? { ...part, content: data } : part
  }
}
