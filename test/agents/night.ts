// A whole night's work on the `feature` workflow, during which the server and the team are killed.
import { expect } from 'vitest'
import { parley } from '../support/cli.js'
import { runParley, spawnParley } from '../support/process.js'

export const TASKS = ['left', 'right', 'flaky', 'sloppy', 'login', 'logout']

export const FEATURE = `
workflows:
  feature:
    inputs: { goal: {} }
    stages:
      plan: { agent: Planner, task: 'Plan {{ inputs.goal }}', outputSchema: { type: array, items: { type: string } } }
      build: { needs: [plan], each: stages.plan.output, agent: Coder, task: '{{ item }}', retries: 2, reviewers: [Reviewer] }
      ship: { needs: [build], approval: true, agent: Announcer, task: 'Ready to merge: {{ inputs.goal }}' }
`

/** Kills the server and the team in turn, each once the log has grown by a number of events that the seed chooses. */
export async function playNight(repo, more: object) {
  let seed = Number(process.env.PARLEY_TEST_SEED ?? 1)
  let server = await spawnParley()
  const { admin, url, cwd: home } = server
  await admin.mutate('updateWorkspace', { settings: { workerLeaseSeconds: 3, maxLostAttempts: 10 } })
  const { cwd } = repo
  const env = { ...repo.env, ...more, PARLEY_URL: url, PARLEY_TOKEN: admin.token }
  const cli = (...args: string[]) => parley(args, { cwd, env })
  const until = (read) => expect.poll(read, { timeout: 400_000, interval: 100 })
  async function up() {
    const running = runParley(['up'], { cwd, env })
    await until(() => running.output.stdout + running.output.stderr).toContain('The team is ready')
    return running
  }
  const approval = async () => (await admin.inbox()).find(({ reason }) => reason === 'ESCALATION')?.event.ask
  const outcome = async () => (await admin.query('{ run(key: "night") { outcome } }')).run.outcome

  let team = await up()
  await cli('run', 'feature', '--input', 'goal=a login page', '--run', 'night')
  for (let kill = 0, cursor; kill < 4; kill++) {
    cursor = await admin.cursor()
    seed = (seed * 48_271) % 2_147_483_647
    const events = 3 + (seed % 15)
    await until(
      async () => (await admin.events({}, cursor)).length >= events || (await approval()) || outcome(),
    ).toBeTruthy()
    await (kill % 2 ? server : team).kill('SIGKILL')
    if (kill % 2) server = await spawnParley({ cwd: home, env: { PORT: new URL(url).port } })
    else team = await up()
  }
  await until(async () => (await approval()) ?? outcome()).toBeTruthy()
  if (await approval()) await admin.answer(await approval(), '', { decision: 'APPROVED' })
  await until(outcome).toBeTruthy()
  const report = JSON.parse((await cli('show', 'night', '--json')).stdout)
  expect(report.outcome, JSON.stringify(report, null, 1) + team.output.stdout + team.output.stderr).toBe('SUCCEEDED')
  await team.kill('SIGINT')
  return { admin, cli }
}

/** What the six tasks leave, once the run has been merged and not before. */
export async function expectMerged(repo, cli) {
  expect([repo.git('status', '--porcelain'), repo.read('notes.txt')]).toEqual(['', 'start\n'])
  expect((await cli('merge', 'night')).code).toBe(0)
  const names = ['notes', 'flaky', 'sloppy', 'login', 'logout']
  expect(repo.git('diff', '--name-only', 'HEAD@{1}').split('\n')).toEqual(names.map((name) => `${name}.txt`).sort())
  expect(names.map((name) => repo.read(`${name}.txt`))).toEqual([
    'left\nright\nstart\n',
    'flaky\n',
    'tidy\n',
    'login\n',
    'logout\n',
  ])
}

/** It does the task $1, and bears being run again. Left and right wait for each other, so that they conflict. */
export const CODER = `#!/bin/sh
task=$1
case $task in
  left | right)
    touch "$OUT/$task"
    until [ -e "$OUT/left" ] && [ -e "$OUT/right" ]; do sleep 0.05; done
    lines=$({ grep -v '^[<=>|]' notes.txt; echo "$task"; } | sort -u)
    echo "$lines" > "$OUT/$task.txt" && mv "$OUT/$task.txt" notes.txt ;;
  sloppy) echo "$2" > sloppy.txt ;;
  *) echo "$task" > "$task.txt" ;;
esac
echo "Did $task"
`
