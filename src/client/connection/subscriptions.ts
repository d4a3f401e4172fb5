// The results of one subscription, from a socket or from server-sent events.
import { createParser, type EventSourceMessage } from 'eventsource-parser'
import { fromServer, type ReportedError } from '../base/errors.js'
import { onAbort, unlessAborted } from '../base/signals.js'
import type { Operation, Result, Sockets } from './sockets.js'

export type Signals = (AbortSignal | undefined)[]

/** It ends in `resume` if there is more to be had by subscribing again. */
export type Results = AsyncGenerator<unknown, 'complete' | 'resume'>

/** Past this many unread results a subscription is dropped, and resumed when its reader has caught up. */
const MAX_UNREAD = 1000
/** The server pings more often than this. Behind a proxy that buffers, a quiet stream is just opened again. */
const SILENCE_MS = 20_000

export const SILENCE = new Error('no answer in time')

export async function* overSocket(sockets: Sockets, operation: Operation, signals: Signals): Results {
  const unread: unknown[] = []
  let end: 'complete' | 'resume' | { error: unknown } | undefined
  let wake = (): void => {}
  let leave = (): void => {}
  const finish = (how: typeof end): void => {
    end ??= how
    leave()
    leave = () => {}
    wake()
  }
  const fail = (error: unknown): void =>
    finish({ error: Array.isArray(error) ? fromServer(error[0] as ReportedError) : error })
  const releases = signals.map((one) => onAbort(one, () => finish('complete')))
  try {
    if (!end)
      leave = await sockets.subscribe(operation, {
        next: ({ data, errors }) => {
          if (errors) fail(errors)
          else if (!end && unread.push(data) >= MAX_UNREAD) finish('resume')
          wake()
        },
        error: fail,
        complete: () => finish('complete'),
      })
    for (;;) {
      for (const one of signals) one?.throwIfAborted()
      if (unread.length > 0) yield unread.shift()
      else if (typeof end === 'object') throw end.error
      else if (end) return end
      else await new Promise<void>((resolve) => (wake = resolve))
    }
  } finally {
    for (const release of releases) release()
    finish('complete')
  }
}

/** Returns whether it gave any result. It aborts `reading`, with `SILENCE`, when that has gone silent. */
export async function* readEventStream(
  reading: AbortController,
  open: () => Promise<Response>,
): AsyncGenerator<unknown, boolean> {
  function inTime<T>(step: Promise<T>): Promise<T> {
    const timer = setTimeout(() => reading.abort(SILENCE), SILENCE_MS)
    return unlessAborted(step, reading.signal).finally(() => clearTimeout(timer))
  }
  const events: EventSourceMessage[] = []
  const parser = createParser({ onEvent: (event) => events.push(event) })
  const body = (await inTime(open())).body!.pipeThrough(new TextDecoderStream()).getReader()
  for (let gave = false; ;) {
    const { done, value } = await inTime(body.read())
    if (done) throw new Error('the stream broke off')
    parser.feed(value)
    for (const { event, data } of events.splice(0)) {
      if (event === 'complete') return gave
      const result = JSON.parse(data) as Result
      if (result.errors) throw fromServer((result.errors as ReportedError[])[0]!)
      reading.signal.throwIfAborted()
      gave = true
      yield result.data
    }
  }
}
