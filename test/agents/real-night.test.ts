import { expect, onTestFinished, test } from 'vitest'
import { runOf } from '../support/budgets.js'
import { repository } from '../support/git.js'
import { homeFor } from './homes.js'
import { NAMES } from './install.js'
import { startModel, type Move } from './mock-model.js'
import { CODER, expectMerged, FEATURE, playNight, TASKS } from './night.js'

const TEAM = `agents:
  Planner: { agent: claude }
  Coder: { agent: codex, concurrency: 3, worktree: true, allow: ['sh coder.sh *'], check: [test, -s, notes.txt] }
  Reviewer: { agent: claude }
  Announcer: { command: [cat] }
`

/** Plays each role, from the conversation alone, so that it does not matter when an agent is killed. */
function respond(conversation: string): Move {
  const threadId = /threadId \\"(thr_\w+)/.exec(conversation)?.[1]
  const task = /job:(\w+)/.exec(conversation)?.[1]
  if (conversation.includes('Plan a login page')) return { say: JSON.stringify(TASKS.map((name) => `job:${name}`)) }
  if (conversation.includes('to review another agent')) {
    const objects = task === 'sloppy' && !conversation.includes('last sent back')
    const verdict = objects ? { verdict: 'SEND_BACK', feedback: 'Tidy up' } : { verdict: 'ACCEPT' }
    return { call: { name: 'review', input: { threadId, ...verdict } } }
  }
  if (JSON.parse(conversation).at(-1).type === 'function_call_output') return { say: `Did ${task}` }
  if (task === 'flaky' && !conversation.includes('A passing fault'))
    return { call: { name: 'fail', input: { threadId, error: 'A passing fault' } } }
  return { run: `sh coder.sh ${task} ${conversation.includes('Tidy up') ? 'tidy' : 'mess'}` }
}

test.runIf(NAMES.includes('claude') && NAMES.includes('codex'))(
  'Claude plans and reviews and Codex codes a feature, which lands whole through kills',
  async () => {
    const model = await startModel(respond)
    onTestFinished(model.close)
    const repo = repository({ 'parley.yaml': TEAM + FEATURE, 'coder.sh': CODER })
    // The agents get none of this process's variables, and so none of its user's keys.
    const none = Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined]))
    const env = { ...none, ...homeFor('claude', model.url), ...homeFor('codex', model.url) }
    const { admin, cli } = await playNight(repo, env)
    await expectMerged(repo, cli)
    expect((await runOf(admin, 'night')).usage.cost).toBeGreaterThan(0)
  },
  900_000,
)
