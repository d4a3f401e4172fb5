// The REST door: /agent_chat/…
import type { IncomingMessage, ServerResponse } from 'node:http'
import { quote, Refusal } from '../../base/errors.js'
import { JSON_HEADERS, readJsonBody, WrongMethod } from '../../base/http.js'
import { pageOfMessages } from '../../core/work/threads/read.js'
import type { ApiCall, Services } from '../../services/services.js'
import { bytesIn, firstThatFit, SLICE_BYTES, withTexts } from '../../store/texts.js'
import { admit } from '../admit.js'
import { leanView, whileHolding } from '../memory.js'
import { ShownItems } from '../shown-items.js'
import { lastEventIdOf, serveEvents, writeAndWait } from '../sse.js'
import { showMessage, showThread } from './shapes.js'
import { interruption, openEvents } from './stream.js'
import { WRITES } from './writes.js'

export async function serve(services: Services, req: IncomingMessage, res: ServerResponse, url: URL): Promise<void> {
  const path = url.pathname.replace(/^\/agent_chat\/?|\/$/g, '')
  const write = WRITES.get(path)
  if (write) {
    if (req.method !== 'POST') throw new WrongMethod('POST')
    const call = await admit(services, req, res)
    const body = await readJsonBody(req, services.limits.maxRequestBytes)
    const answer = await write(call, body, req.headers['idempotency-key']?.toString())
    return void res.writeHead(200, JSON_HEADERS).end(JSON.stringify(answer))
  }

  const [, kind, id, status] = /^(thread|stream)\/([^/]+)(\/status)?$/.exec(path) ?? []
  if (!id || (kind === 'stream' && status)) {
    throw new Refusal(
      'NOT_FOUND',
      `There is nothing at ${quote(url.pathname)}. Under /agent_chat are create, send, close, thread/{id}, thread/{id}/status and stream/{id}.`,
    )
  }
  if (req.method !== 'GET') throw new WrongMethod('GET')
  const call = await admit(services, req, res)
  if (kind === 'thread') return sendThread(call, res, id, !status)
  const shown = new ShownItems(call)
  return serveEvents(call, res, await openEvents(call, shown, id, lastEventIdOf(req)), shown, interruption)
}

/** These callers cannot page, so a long thread is written a slice at a time and is never in memory whole. */
async function sendThread(call: ApiCall, res: ServerResponse, id: string, withMessages: boolean): Promise<void> {
  const view = leanView(call)
  const thread = await view.require('thread', id)
  const shown = new ShownItems(call)
  if (thread.status !== 'ACTIVE') shown.note(thread.id, { ending: true })
  await whileHolding(call, res, bytesIn(thread), async () => {
    const [whole] = await withTexts(call, [thread])
    const head = JSON.stringify(await showThread(view, whole!))
    res.writeHead(200, JSON_HEADERS)
    await writeAndWait(res, head.slice(0, -1))
  })
  if (!withMessages) return shown.end(res, '}')

  let lead = ',"messages":['
  for (let after = 0; after < thread.messageCount && !res.destroyed; lead = ',') {
    if (after > 0) await call.pacer.turn(call.caller.workspaceId)
    const { edges } = await pageOfMessages(leanView(call), thread, { after: String(after) }, SLICE_BYTES)
    if (edges.length === 0) throw new Refusal('NOT_FOUND', 'The thread was deleted while it was being read.')
    const slice = firstThatFit(
      edges.map(({ node }) => node),
      SLICE_BYTES,
    )
    await whileHolding(call, res, bytesIn(...slice), async () => {
      const whole = await withTexts(call, slice)
      const messages = await Promise.all(whole.map((message) => showMessage(view, thread, message)))
      await writeAndWait(res, lead + JSON.stringify(messages).slice(1, -1))
    })
    for (const message of slice) shown.noteMessage(message)
    after = slice.at(-1)!.sequence
  }
  await shown.end(res, ']}')
}
