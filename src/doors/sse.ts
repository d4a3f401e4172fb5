// Server-sent events, for every door that streams.
import type { IncomingMessage, ServerResponse } from 'node:http'
import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Refusal } from '../base/errors.js'
import { asRefusal } from '../core/operations/refusals.js'
import type { Services } from '../services/services.js'
import type { ShownItems } from './shown-items.js'

export interface SseEvent {
  /** What a client sends back as Last-Event-ID to go on from after this event. */
  id?: string
  event?: string
  /** Sent as JSON, which is always one line. */
  data: unknown
}

/** Well inside the minute for which common proxies let a response stay silent. */
const KEEP_ALIVE_MS = 15_000

export function lastEventIdOf(req: IncomingMessage): string | undefined {
  return req.headers['last-event-id']?.toString().trim() || undefined
}

/** Resolves when the socket has room for more, or has gone. A reader that stalls then costs one chunk of memory. */
export async function writeAndWait(res: ServerResponse, chunk: string): Promise<void> {
  if (res.destroyed || res.write(chunk)) return
  await new Promise<void>((resolve) => {
    const done = (): void => {
      res.off('drain', done).off('close', done)
      resolve()
    }
    res.on('drain', done).on('close', done)
  })
}

/** Writes `filler` now and then, so that nothing on the way takes the response for dead. Returns the way to stop. */
export function keepAlive({ clock }: Services, res: ServerResponse, filler: string): () => void {
  let cancel = clock.after(KEEP_ALIVE_MS, beat)
  function beat(): void {
    if (!res.writableNeedDrain) res.write(filler)
    cancel = clock.after(KEEP_ALIVE_MS, beat)
  }
  return () => cancel()
}

function format({ id, event, data }: SseEvent): string {
  return `${id ? `id: ${id}\n` : ''}${event ? `event: ${event}\n` : ''}data: ${JSON.stringify(data)}\n\n`
}

/**
 * Sends the events, which must come from a stream of the same call so that they end when the client goes.
 * If they break off, as when the token is revoked or the node stops, the last event is `brokenOff`'s.
 * What `shown` has noted counts as received once an event with an id has been written.
 */
export async function serveEvents(
  services: Services,
  res: ServerResponse,
  events: AsyncIterable<SseEvent>,
  shown: ShownItems,
  brokenOff: (refusal: Refusal) => SseEvent,
): Promise<void> {
  res.writeHead(200, {
    'content-type': 'text/event-stream; charset=utf-8',
    'cache-control': 'no-store, no-transform',
    // Keeps nginx from holding events back.
    'x-accel-buffering': 'no',
  })
  res.flushHeaders()
  const stopKeepingAlive = keepAlive(services, res, ': keep-alive\n\n')
  try {
    let sent = 0
    for await (const event of events) {
      await writeAndWait(res, format(event))
      if (res.destroyed) return
      if (event.id) void shown.confirm()
      // Neither SQLite nor a fast socket ever yields, so a long replay would starve everything else.
      if (++sent % 20 === 0) await nextTurn()
    }
    await shown.settled
    res.end()
  } catch (error) {
    await shown.settled
    res.end(format(brokenOff(asRefusal(error, services.log))))
  } finally {
    stopKeepingAlive()
  }
}
