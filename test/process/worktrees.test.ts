// Workers with worktrees as processes, which share a repository and are killed.
import { readdirSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { gitTeam, OBEYING } from '../support/git.js'
import { isRunning, runParley } from '../support/process.js'
import { untilFile } from '../support/working.js'

type Team = Awaited<ReturnType<typeof gitTeam>>

async function spawnWorker({ admin, cwd, env }: Team, flags: string[], more = {}) {
  const worker = runParley(['work', '--as', 'Coder', '--grace', '0.1', '--worktree', ...flags, '--', ...OBEYING], {
    cwd,
    env: { ...env, PARLEY_URL: admin.url(), PARLEY_TOKEN: admin.token, ...more },
  })
  await expect.poll(() => worker.output.stdout + worker.output.stderr, { timeout: 40_000 }).toContain('is ready')
  return worker
}

/** As if a dead worker's lease and locks had not been renewed for a while. */
function outlive({ clock, env }: Team) {
  const files = readdirSync(env.PARLEY_WORKTREE_DIR, { recursive: true, encoding: 'utf8' })
  for (const file of files.filter((name) => name.endsWith('.lock')))
    utimesSync(join(env.PARLEY_WORKTREE_DIR, file), 0, 0)
  return clock.advance(20)
}

test('two workers land one task at a time, each checked with all before it', async () => {
  const team = await gitTeam()
  const check = `sh -c '[ "$(git branch --show-current)" ] || { mkdir "$OUT/landing" && echo task-* | wc -w >> "$OUT/counts" && rmdir "$OUT/landing"; }'`
  await Promise.all([1, 2].map(() => spawnWorker(team, ['-j', '2', '--check', check])))
  const names = ['task-1', 'task-2', 'task-3', 'task-4']
  const threads = await Promise.all(
    names.map((name) => team.start(`touch ${name} "$OUT/${name}"; ${untilFile('"$OUT/go"')}`)),
  )
  for (const name of names) await team.reached(name)
  team.signal('go')
  for (const thread of threads) expect(await team.end(thread)).toMatchObject({ status: 'COMPLETED', attempt: 1 })
  expect([team.filesOn(), team.out('counts').match(/\d/g)]).toEqual([names, ['1', '2', '3', '4']])
  expect([team.branches(), team.worktrees()]).toEqual([['main', 'parley/night'], []])
})

// Stands in for git, the agent's work and the check. The first call that matches $AT runs, and then hangs.
const GIT = `#!/bin/sh
PATH=\${PATH#*:}
[ "$1" = point ] || git "$@"; code=$?
case "$* [$(ls "$OUT" | xargs)]" in $AT) mkdir "$OUT/hung" 2>/dev/null && { echo $$ > "$OUT/pid"; ${untilFile('"$OUT/killed"')}; };; esac
[ "$1" = point ] || exit $code
`

test.for([
  ['making the worktree', '*worktree add*'],
  ['the work', 'point work*'],
  ['staging', '*add --all*'],
  ['committing', '*commit-tree*'],
  ['the check', 'point check parley-task*'],
  ['the check on landing', 'point check  *'],
  ['the moment after landing', '*update-ref*heads/parley/night*worked*'],
  ['clean-up', '*worktree remove*worked*'],
])('a worker that is killed during %s loses no work, and it lands once', async ([, AT]) => {
  const team = await gitTeam()
  const { env, git } = team
  const bin = dirname(env.OUT)
  writeFileSync(join(bin, 'git'), GIT, { mode: 0o755 })
  const flags = ['--check', `sh -c 'touch litter; ${bin}/git point check "$(git branch --show-current)"'`]
  const worker = await spawnWorker(team, flags, { PATH: `${bin}:${env.PATH}`, AT })
  // Only the first run writes anything, so no later one can make up for a loss.
  const thread = await team.start(
    `[ -e "$OUT/worked" ] || { echo once > a; touch "$OUT/worked"; ${bin}/git point work; }`,
  )
  await team.reached('pid')
  await worker.kill('SIGKILL')
  team.signal('killed')
  await expect.poll(() => isRunning(Number(team.out('pid')))).toBe(false)
  await outlive(team)

  await team.work(['--worktree', ...flags])
  expect((await team.end(thread)).status).toBe('COMPLETED')
  expect([team.filesOn(), git('show', 'parley/night:a'), git('rev-list', '--count', 'main..parley/night')]).toEqual([
    ['a'],
    'once',
    '1',
  ])
  expect([team.branches(), team.worktrees(), git('status', '--porcelain')]).toEqual([['main', 'parley/night'], [], ''])
})

test('a worker that thaws leaves alone the worktree that another has taken over', async () => {
  const team = await gitTeam()
  const frozen = await spawnWorker(team, [])
  const thread = await team.start(
    `touch "from-$PARLEY_ATTEMPT" "$OUT/$PARLEY_ATTEMPT"; ${untilFile('"$OUT/go-$PARLEY_ATTEMPT"')}; touch "end-$PARLEY_ATTEMPT" "$OUT/end"`,
  )
  await team.reached('1')
  frozen.child.kill('SIGSTOP')
  team.signal('go-1')
  await team.reached('end')
  await outlive(team)
  await team.work(['--worktree'])
  await team.reached('2')
  const branch = team.branches().find((name) => name.startsWith('parley-task/'))
  const saved = team.git('rev-parse', branch)
  frozen.child.kill('SIGCONT')
  await expect.poll(() => frozen.output.stdout).toMatch(/STOPPED|FAILED/)
  expect(team.git('rev-parse', branch)).toBe(saved)
  team.signal('go-2')
  expect((await team.end(thread)).status).toBe('COMPLETED')
  expect(team.filesOn()).toEqual(['end-1', 'end-2', 'from-1', 'from-2'])
})
