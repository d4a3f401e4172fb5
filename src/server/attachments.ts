import type { IncomingMessage, ServerResponse } from 'node:http'
import { View } from '../core/identity/view.js'
import { readAttachment } from '../core/work/threads/attachments.js'
import { admit } from '../doors/admit.js'
import { holdMemory } from '../doors/memory.js'
import type { Services } from '../services/services.js'

const SAFE_IMAGE = /^image\/(png|jpeg|gif|webp)$/
const TEXT = /^(text\/.+|application\/(.+\+)?(json|xml|yaml))$/

/** A browser runs nothing that is served as one of these. HTML and SVG are not among them. */
function safeType(declared: string): string {
  const type = declared.replace(/;.*/, '').trim().toLowerCase()
  if (SAFE_IMAGE.test(type)) return type
  return TEXT.test(type) ? 'text/plain; charset=utf-8' : 'application/octet-stream'
}

export async function serveAttachment(
  services: Services,
  id: string,
  req: IncomingMessage,
  res: ServerResponse,
): Promise<void> {
  const call = await admit(services, req, res)
  await holdMemory(call, res, (await new View(call).require('attachment', id)).size)
  const { name, contentType, data } = await readAttachment(call, id)
  const fileName = encodeURIComponent(name.replace(/[/\\]/g, '_')).replace(
    /['()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16)}`,
  )
  res.writeHead(200, {
    'content-type': safeType(contentType),
    'content-length': data.length,
    'content-disposition': `attachment; filename*=UTF-8''${fileName}`,
    'content-security-policy': "default-src 'none'; sandbox",
    'x-content-type-options': 'nosniff',
    'cache-control': 'private, no-store',
  })
  res.end(data)
}
