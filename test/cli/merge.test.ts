import { join } from 'node:path'
import { expect, test } from 'vitest'
import { runBranch } from '../../src/runner/git/branches.js'
import { parley } from '../support/cli.js'
import { repository } from '../support/git.js'

/** The run "night" has changed notes.txt, and added web/new.txt and a file that is ignored. No server is running. */
function afterRun() {
  const repo = repository({ 'web/other.txt': 'other\n' })
  const { git, commit, env } = repo
  git('switch', '-c', 'parley/night')
  commit({ 'notes.txt': 'run\n', 'web/new.txt': 'run\n', deps: 'run\n' })
  git('switch', 'main')
  return { ...repo, merge: (args = ['night'], cwd = repo.cwd) => parley(['merge', ...args], { cwd, env }) }
}

test('a merge brings the run in, keeps other changes, runs the hook, and can be repeated', async () => {
  const { cwd, git, commit, write, read, out, merge } = afterRun()
  git('switch', '-c', 'parley-task/night/failed')
  commit({ half: 'x' })
  git('switch', 'main')
  write({ 'web/other.txt': 'mine\n', '.git/hooks/post-merge': '#!/bin/sh\ntouch "$OUT/merged"' })
  const { code, stdout } = await merge(['night'], join(cwd, 'web'))
  expect([code, stdout]).toEqual([0, expect.stringMatching(/changed 3 files[^]*night\/failed has not landed/)])
  expect([read('notes.txt'), read('web/other.txt'), out('merged')]).toEqual(['run\n', 'mine\n', ''])
  expect(git('rev-parse', 'main')).toBe(git('rev-parse', 'parley/night'))
  expect(JSON.parse((await merge(['night', '--json'])).stdout)).toMatchObject({ into: 'main', files: [] })
})

test('a branch that has moved on gets a merge commit, even where git knows no user', async () => {
  const { git, commit, write, filesOn, merge } = afterRun()
  commit({ later: 'x' })
  write({ staged: 'x' })
  git('add', 'staged')
  expect((await merge()).code).toBe(0)
  expect(filesOn('main')).toEqual(['deps', 'later', 'web/new.txt', 'web/other.txt'])
  expect([git('rev-parse', 'main^2'), git('status', '--porcelain')]).toEqual([
    git('rev-parse', 'parley/night'),
    'A  staged',
  ])
})

test.for([
  ['a change', 'notes.txt', 'write'],
  ['an untracked file', 'web/new.txt', 'write'],
  ['an ignored file', 'deps', 'write'],
  ['a commit', 'notes.txt', 'commit'],
])('a merge that would overwrite %s changes nothing', async ([, file, how]) => {
  const repo = afterRun()
  const { git, read, merge } = repo
  git('config', 'merge.autoStash', 'true')
  repo[how]({ [file]: 'mine\n' })
  const state = () => [git('rev-parse', 'HEAD'), git('status', '--porcelain', '--ignored'), read(file)]
  const before = state()
  const { code, stderr } = await merge()
  expect([code, stderr, state()]).toEqual([1, expect.stringMatching(`Nothing was merged[^]*${file}`), before])
})

test('a merge says when there is nothing to merge, or nothing to merge into', async () => {
  const { git, merge } = afterRun()
  expect((await merge(['day'])).stderr).toContain('no branch parley/day')
  git('switch', '--detach')
  expect((await merge()).stderr).toContain('Switch to the branch')
})

test('every key gets a valid branch of its own, even where case is ignored', () => {
  const { git } = repository()
  const keys = ['a', 'A', 'a/b', 'a-b', 'a b', 'a.lock', '..', '@', '-a', '夜', '朝', 'x'.repeat(300), 'x'.repeat(301)]
  for (const key of keys) git('branch', runBranch(key))
  expect(new Set(keys.map((key) => runBranch(key).toLowerCase())).size).toBe(keys.length)
})
