// Server-sent events, for every door that streams.
import type { IncomingMessage, ServerResponse } from 'node:http'
import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Refusal } from '../base/errors.js'
import { asRefusal } from '../core/operations/refusals.js'
import type { ApiCall, Services } from '../services/services.js'
import { whileHolding } from './memory.js'
import type { ShownItems } from './shown-items.js'

export interface SseEvent {
  /** What a client sends back as Last-Event-ID to go on from after this event. */
  id?: string
  event?: string
  /** Sent as JSON, which is always one line. */
  data: unknown
}

/** Events that are made only once there is memory for so many bytes of text. */
export interface SseBatch {
  bytes: number
  make(): Promise<SseEvent[]>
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
  call: ApiCall,
  res: ServerResponse,
  batches: AsyncIterable<SseBatch>,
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
  const stopKeepingAlive = keepAlive(call, res, ': keep-alive\n\n')
  try {
    let sent = 0
    for await (const batch of batches) {
      await whileHolding(call, res, batch.bytes, async () => {
        for (const event of await batch.make()) {
          await writeAndWait(res, format(event))
          if (event.id && !res.destroyed) void shown.confirm()
        }
      })
      if (res.destroyed) return
      // Neither SQLite nor a fast socket ever yields, so a long replay would starve everything else.
      if (++sent % 20 === 0) await nextTurn()
    }
    await shown.settled
    res.end()
  } catch (error) {
    await shown.settled
    res.end(format(brokenOff(asRefusal(error, call.log))))
  } finally {
    stopKeepingAlive()
  }
}
