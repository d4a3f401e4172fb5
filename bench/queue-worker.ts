// The process that works the tasks of the `queue` benchmark, on either side.
import { once } from 'node:events'
import { Parley } from 'parley-hub/client'
import { bullmqOn } from './bullmq.js'

export interface Setup {
  handlers: number
  /** Parley's address with an agent's token, or else BullMQ's database. */
  url: string
  token?: string
}

/** A task that starts with this is answered at once with the time of its handler's start. */
const TIMED = '!'

function handle(content: string): string {
  if (content.startsWith(TIMED)) process.send!(String(process.hrtime.bigint()))
  return 'Done'
}

process.on('disconnect', () => process.exit())
const [{ handlers, url, token }] = (await once(process, 'message')) as [Setup]
if (token)
  await new Parley({ url, token }).host(() => (turn) => handle(turn.content), { maxInstances: handlers, log() {} })
else await bullmqOn(url).worker(handle, handlers).waitUntilReady()
process.send!('ready')
