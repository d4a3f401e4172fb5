// Clears away the worktrees that a crash has left, and those whose task has ended between two turns.
import { existsSync, readdirSync } from 'node:fs'
import { ReadThreadDocument } from '../../client/generated/operations.js'
import type { Parley } from '../../client/parley.js'
import { Lock } from './lock.js'
import { noteOn, stateFile, Worktree, type Site } from './worktree.js'

export async function sweep(site: Site, agent: Parley, signal: AbortSignal): Promise<void> {
  const names = existsSync(site.folder) ? readdirSync(site.folder).filter((name) => !name.startsWith('.')) : []
  // One that cannot be saved stays as it is, and is tried again next time.
  for (const name of names) if (!signal.aborted) await sweepOne(site, name, agent, signal).catch(() => {})
}

async function sweepOne(site: Site, name: string, agent: Parley, signal: AbortSignal): Promise<void> {
  const id = noteOn(site, name)?.threadId
  if (id) {
    // A thread that this agent cannot see is another's, perhaps on another server.
    const { thread } = await agent.connection.request(ReadThreadDocument, { id }, { signal })
    if (!thread || thread.status === 'ACTIVE') return
  }
  const lock = Lock.ifFree(stateFile(site, `${name}.lock`))
  await lock?.during(async () => {
    if (noteOn(site, name)?.threadId === id) await new Worktree(site, name, lock).remove()
  })
}
