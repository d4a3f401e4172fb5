// One SDK worker of the chaos run. It prints a line when it is ready, for each result, and for each late write that is refused.
import { setTimeout as pause } from 'node:timers/promises'
import { Parley, ParleyError, type Turn } from '../src/client/index.js'
import { signature } from './task-history.js'

const parley = new Parley({ connectSeconds: Infinity })

/** What a careless handler does: it goes on after it was stopped, and writes with its attempt's token. */
async function writeLate({ token, threadId }: Turn, signed: string): Promise<void> {
  const work = new Parley({ token, connectSeconds: Infinity }).work(threadId)
  await work.complete(`${signed}Late`).catch((error: unknown) => {
    if (!(error instanceof ParleyError && error.code === 'UNAUTHENTICATED')) throw error
    console.log('refused')
  })
}

/** A task's text is its title, what to do, and how many milliseconds that takes. */
async function handle(turn: Turn): Promise<string> {
  const [title, kind, ms] = turn.content.split(' ')
  const signed = signature(turn.threadId, turn.thread.attempt)
  try {
    if (kind === 'report') void turn.status(`${signed}Working`)
    if (kind === 'ask') {
      const { status } = await turn.ask('Which way?')
      if (status !== 'ANSWERED') throw new Error(`The question ended as ${status}.`)
    }
    if (kind === 'delegate') {
      const task = { child: process.env.CHAOS_HELPER!, content: `${title}.1 plain ${ms}` }
      await (await turn.delegate(task)).result()
    }
    await pause(Number(ms))
    if (!turn.signal.aborted) console.log(`result ${signed}`)
    return `${signed}Done`
  } finally {
    if ((turn.signal.reason as { why?: string } | undefined)?.why === 'lost') void writeLate(turn, signed)
  }
}

const host = await parley.host(() => handle, {
  maxInstances: 30,
  log: (entry) => entry.event === 'failed' && console.error(JSON.stringify(entry)),
})
process.on('SIGTERM', () => void host.close().then(() => process.exit()))
console.log('READY')
