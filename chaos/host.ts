// One SDK worker of the chaos run. It prints a line when it is ready, and for each thing that the checker counts.
import { setTimeout as pause } from 'node:timers/promises'
import { Parley, ParleyError, type Turn } from 'parley-hub/client'
import { signature } from './task-history.js'

const parley = new Parley({ connectSeconds: Infinity })

/** What a careless handler does: it goes on after it was stopped, and writes with its attempt's token. */
async function writeLate({ token, threadId }: Turn, signed: string): Promise<void> {
  const work = new Parley({ token, connectSeconds: Infinity }).work(threadId)
  try {
    await work.status(`${signed}Late`)
    console.log(`accepted ${signed}`)
  } catch (error) {
    if (!(error instanceof ParleyError)) throw error
    console.log(`refused ${error.code}`)
  }
}

async function spend(turn: Turn, signed: string, reports: number): Promise<void> {
  for (let i = 0; i < reports; i++) {
    console.log(`spending ${signed}`)
    await turn.usage({ model: 'chaos', inputTokens: 1 })
    console.log(`spent ${signed}`)
  }
}

/** A task's text is its title, what to do, and how many milliseconds or reports that takes. */
async function handle(turn: Turn): Promise<string> {
  const [title, kind, ms] = turn.content.split(' ')
  const signed = signature(turn.threadId, turn.thread.attempt)
  console.log(`began ${signed}`)
  try {
    if (kind === 'spend') await spend(turn, signed, Number(ms))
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
