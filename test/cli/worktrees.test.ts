// `parley work --worktree` and `--check`, on real repositories.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { runBranch } from '../../src/runner/git/branches.js'
import { stepsOf } from '../support/budgets.js'
import { scriptedAgent } from '../support/coding-agent.js'
import { gitTeam, repository } from '../support/git.js'
import { scratchFolder } from '../support/parley.js'
import { untilFile } from '../support/working.js'

const BY_ADMIN = { reviewers: ['admin'] }
const IN_REVIEW = ['review { phase }', { review: { phase: 'REVIEWER' } }] as const
const AS_BOB = 'git -c user.name=Bob -c user.email=bob@example.com'

async function handedIn(admin, thread) {
  const fields = 'messages(first: 50) { nodes { type metadata attachments { contentType url } } }'
  const { metadata, attachments } = (await admin.thread(thread, fields)).messages.nodes.findLast(
    ({ type }) => type === 'COMPLETION',
  )
  const headers = { authorization: `Bearer ${admin.token}` }
  const diff = attachments.find(({ contentType }) => contentType === 'text/x-diff')
  return { metadata, diff: diff && (await (await fetch(new URL(diff.url, admin.url()), { headers })).text()) }
}

describe('a task in a worktree', () => {
  test("lands on the run's branch, and leaves a dirty checkout, its hooks and its settings alone", async () => {
    const team = await gitTeam()
    const { admin, git, write, read, run, work } = team
    const hook = '#!/bin/sh\necho "$0" >> "$OUT/hooks"; exit 1\n'
    write({ 'notes.txt': 'mine\n', 'staged.txt': 'mine\n', 'untracked.txt': 'mine\n' })
    git('add', 'staged.txt')
    git('config', 'commit.gpgSign', 'true')
    for (const name of ['pre-commit', 'post-checkout', 'reference-transaction']) write({ [`.git/hooks/${name}`]: hook })
    const before = [git('status', '--porcelain'), git('rev-parse', 'HEAD')]
    // As inside a hook or an alias.
    const { output } = await work(['--worktree'], { env: { GIT_DIR: join(team.cwd, '.git') } })
    expect(output.stderr).toContain('not committed')

    const done = await run('cat notes.txt; git branch --show-current; pwd; echo new > "new é.txt"; rm notes.txt')
    const [seen, branch, folder] = done.result.split('\n')
    expect([done.status, seen, branch]).toEqual(['COMPLETED', 'start', expect.stringMatching('^parley-task/night/')])
    expect(folder.startsWith(team.env.PARLEY_WORKTREE_DIR)).toBe(true)
    expect(git('show', 'parley/night:new é.txt')).toBe('new')
    expect(git('log', '-1', '--format=%an %cn %(trailers)', 'parley/night')).toBe(
      `Coder Parley Parley-Task: ${done.id}`,
    )
    const { metadata, diff } = await handedIn(admin, done)
    expect(metadata.git).toEqual({ commit: git('rev-parse', 'parley/night'), branch, runBranch: 'parley/night' })
    expect(diff).toMatch(/b\/new é\.txt[^]*\+new[^]*-start/)

    expect([git('status', '--porcelain'), git('rev-parse', 'HEAD')]).toEqual(before)
    expect([read('notes.txt'), team.out('hooks'), existsSync(folder)]).toEqual(['mine\n', undefined, false])
    expect([team.branches(), team.worktrees()]).toEqual([['main', 'parley/night'], []])
    expect(output.stdout).toContain('LANDED')
    expect((await run('cat "new é.txt"')).result).toBe('new\n')
  })

  test('that changes nothing is complete at once, and leaves no commit, diff or branch', async () => {
    const { admin, git, run, work, branches, worktrees } = await gitTeam()
    await work(['--worktree'])
    const done = await run('mkdir deps; touch deps/ignored; echo Nothing to do')
    expect([done.status, (await handedIn(admin, done)).diff]).toEqual(['COMPLETED', undefined])
    expect(git('rev-parse', 'parley/night')).toBe(git('rev-parse', 'main'))
    expect([branches(), worktrees()]).toEqual([['main', 'parley/night'], []])
  })

  test("runs in the worker's subfolder, with a script that is not committed, in a run of any name", async () => {
    const { cwd, git, write, run, work, filesOn } = await gitTeam({ 'web/page.txt': 'page\n' })
    write({ 'web/agent.sh': 'cat page.txt > copy.txt' })
    git('config', 'user.name', 'Ada')
    git('config', 'user.email', 'ada@example.com')
    await work(['--worktree', '--check', 'test -e copy.txt'], { cwd: join(cwd, 'web'), words: ['sh', 'agent.sh'] })
    const key = '-Night: ../ü @{1}.lock'
    expect((await run('Go', { run: key })).status).toBe('COMPLETED')
    expect(filesOn(runBranch(key))).toEqual(['web/copy.txt', 'web/page.txt'])
    expect(git('log', '-1', '--format=%an %cn', runBranch(key))).toBe('Coder Ada')
  })

  test('lands what the agent has committed itself, even on another branch, and moves no such branch', async () => {
    const { git, run, work, filesOn } = await gitTeam()
    await work(['--worktree'])
    await run(`git switch -qc mine; touch a; git add a; ${AS_BOB} commit -qm Mine; touch b; rm .git`)
    expect([filesOn(), filesOn('mine')]).toEqual([['a', 'b'], ['a']])
    expect(git('log', '--format=%an', 'parley/night')).toBe('Coder\nBob\nAda')
  })

  test('cannot be completed by the agent itself, which would skip the check and the landing', async () => {
    const { run, work, filesOn } = await gitTeam()
    await work(['--worktree'])
    const done = await run('touch a; parley complete Early 2>&1 || parley close "$PARLEY_THREAD_ID" 2>&1 || true')
    expect(done.result.match(/worker checks the work/g)).toHaveLength(2)
    expect(filesOn()).toEqual(['a'])
  })

  test('lands whole even if its diff is too long to attach, and its agent has left git locked', async () => {
    const { admin, git, run, work } = await gitTeam()
    await work(['--worktree'])
    const done = await run('seq 400000 > long; touch "$(git rev-parse --git-dir)/index.lock"')
    expect((await handedIn(admin, done)).diff.slice(-200)).toMatch(/\n\+\d+\n\n\[The diff is too long/)
    expect(git('diff', '--numstat', 'main', 'parley/night')).toBe('400000\t0\tlong')
  })

  test('is refused where it cannot work', async () => {
    const { cli, cwd } = await gitTeam()
    const refusal = async (flags: string[], options = {}) => {
      const { code, stderr } = await cli(['work', '--as', 'Coder', ...flags, '--', 'cat'], { cwd, ...options })
      return `${code} ${stderr}`
    }
    const empty = repository()
    empty.git('switch', '--orphan', 'empty')
    expect(await refusal(['--worktree'], { cwd: scratchFolder() })).toMatch(/^1 .*in a git checkout/)
    expect(await refusal(['--worktree'], { cwd: empty.cwd })).toMatch(/^1 .*no commit/)
    expect(await refusal(['--worktree'], { env: { PARLEY_WORKTREE_DIR: 'inner' } })).toMatch(/^1 .*inside the checkout/)
    expect(await refusal(['--check', 'npm test && npm run lint'])).toMatch(/^2 .*one command/)
    expect(await refusal(['--check', 'no-such-check'])).toMatch(/^127 .*no-such-check/)
  })
})

describe('a check', () => {
  const check = `sh -c 'touch litter; test -e fixed || { echo Not fixed >&2; exit 3; }'`

  test('sends its output back to the agent, shows as a step, and adds nothing to the work', async () => {
    const { admin, run, work, filesOn } = await gitTeam()
    await work(['--worktree', '--check', check])
    const done = await run('touch a; case $said in *"Not fixed"*) touch fixed; echo "$said";; esac')
    expect(done.result).toContain('exited with code 3')
    expect(filesOn()).toEqual(['a', 'fixed'])
    const steps = await stepsOf(admin, done, 'title status output')
    expect(steps.map(({ title, status }) => `${title.split(':')[0]} ${status}`)).toEqual([
      'Check FAILED',
      'Check SUCCEEDED',
      'Check on parley/night SUCCEEDED',
      'Landed on parley/night SUCCEEDED',
    ])
    expect(steps[0].output).toContain('Not fixed')
  })

  test('that never passes fails the attempt, whose work stays on its branch', async () => {
    const { git, run, work, filesOn, worktrees } = await gitTeam()
    await work(['--worktree', '--check', check])
    const done = await run('echo try >> a')
    expect([done.status, done.error]).toEqual(['FAILED', expect.stringMatching(/3 tries[^]*Not fixed/)])
    const [, branch] = /on the branch (\S+)\./.exec(done.error)
    expect([git('show', `${branch}:a`), filesOn(), worktrees()]).toEqual(['try\ntry\ntry', [], []])
  })

  test('works without a worktree, and is stopped when its time is up', async () => {
    const { run, work, read } = await gitTeam()
    await work(['--check', `sh -c 'test -e fixed || sleep 60'`, '--check-timeout', '2'])
    expect((await run('case $said in *"was stopped after"*) echo yes > fixed;; esac')).status).toBe('COMPLETED')
    expect(read('fixed')).toBe('yes\n')
  })

  test("goes back into a coding agent's session, and the agent's chat stays out of the checkout too", async () => {
    const { admin, start, end, work, filesOn, env } = await gitTeam()
    const agent = await scriptedAgent()
    await work(['--acp', '--worktree', '--check', check], { words: agent.command })
    const thread = await start('Fix it')
    const first = await agent.next()
    await first.finish('Done')
    const second = await agent.next()
    expect([second.sessionId, second.text]).toEqual([first.sessionId, expect.stringMatching(/sent back[^]*Not fixed/)])
    const [{ cwd }] = agent.asked('session/resume')
    writeFileSync(join(cwd, 'fixed'), '')
    await second.finish('Fixed')
    expect([(await end(thread)).result, filesOn()]).toEqual(['Fixed', ['fixed']])

    await admin.mutate('consult', { to: 'Coder', question: 'Why?' })
    await (await agent.next()).finish('Because')
    expect(agent.asked('session/new').at(-1).cwd).toContain(env.PARLEY_WORKTREE_DIR)
  })
})

describe('landing', () => {
  test('waits for a reviewer, who sees the commit without a worktree of its own, and may send it back', async () => {
    const { run, work, filesOn, out, git, branches, worktrees } = await gitTeam()
    await work(['--worktree', '--check', 'test -e deps/installed'])
    const critic = `echo $(git rev-parse HEAD) $(git rev-list --count parley/night) >> "$OUT/seen"
      [ -e b ] || { echo Add b; exit 1; }`
    await work([], { name: 'Critic', words: ['sh', '-c', critic] })
    const task = 'case $said in *"Add b"*) touch b;; *) mkdir deps; touch a deps/installed;; esac'
    expect((await run(task, { reviewers: ['Critic'] })).status).toBe('COMPLETED')
    expect(out('seen')).toBe(`${git('rev-parse', 'parley/night~')} 1\n${git('rev-parse', 'parley/night')} 1\n`)
    await expect.poll(worktrees).toEqual([])
    expect([filesOn(), branches()]).toEqual([
      ['a', 'b'],
      ['main', 'parley/night'],
    ])
  })

  test('gives a conflict back to its author, and lets no marker through', async () => {
    const { start, run, end, until, accept, work, git, out } = await gitTeam()
    await work(['--worktree'])
    const late = await start(
      `case $said in *"still conflict markers"*) printf 'one\\ntwo\\n' > notes.txt;; *conflicts*) echo "$said" > "$OUT/said"; cp notes.txt "$OUT";; *) echo two > notes.txt;; esac`,
      BY_ADMIN,
    )
    await until(late, ...IN_REVIEW)
    await run('echo one > notes.txt')
    await accept(late)
    await until(late, 'attempt review { phase }', { attempt: 2, review: { phase: 'REVIEWER' } })
    expect(out('said')).toMatch(/could not land.*notes\.txt[^]*merged into your folder/)
    expect(out('notes.txt')).toMatch(/^<{7}.*\ntwo\n={7}\none\n>{7}/)
    expect(git('show', 'parley/night:notes.txt')).toBe('one')
    await accept(late)
    expect([(await end(late)).status, git('show', 'parley/night:notes.txt')]).toEqual(['COMPLETED', 'one\ntwo'])
  })

  test('gives back work that fails the check only together with what has landed', async () => {
    const { admin, start, run, end, until, accept, work, filesOn } = await gitTeam()
    await work(['--worktree', '--check', `sh -c 'if [ -e a -a -e b ]; then echo Both exist; exit 1; fi'`])
    const late = await start('case $said in *"Both exist"*) test -e a && mv b c;; *) touch b;; esac', BY_ADMIN)
    await until(late, ...IN_REVIEW)
    await run('touch a')
    await accept(late)
    await until(late, 'attempt review { phase }', { attempt: 2, review: { phase: 'REVIEWER' } })
    expect(filesOn()).toEqual(['a'])
    expect((await handedIn(admin, late)).diff.match(/^diff .*/gm)).toEqual(['diff --git a/c b/c'])
    await accept(late)
    expect([(await end(late)).status, filesOn()]).toEqual(['COMPLETED', ['a', 'c']])
  })

  test("waits while the user has the run's branch checked out", async () => {
    const { admin, git, start, end, until, accept, work, filesOn } = await gitTeam()
    await work(['--worktree'])
    const thread = await start('touch a', BY_ADMIN)
    await until(thread, ...IN_REVIEW)
    git('switch', 'parley/night')
    await accept(thread)
    await expect.poll(async () => JSON.stringify(await stepsOf(admin, thread, 'output'))).toContain('is checked out')
    expect([filesOn(), git('status', '--porcelain')]).toEqual([[], ''])
    git('switch', 'main')
    expect([(await end(thread)).status, filesOn()]).toEqual(['COMPLETED', ['a']])
  })

  test('is not pretended by a worker that has no worktrees', async () => {
    const { start, end, until, accept, work, filesOn } = await gitTeam()
    const first = await work(['--worktree'])
    const thread = await start('case $said in *"could not land"*) exit 1;; esac; touch a', BY_ADMIN)
    await until(thread, ...IN_REVIEW)
    await first.interrupt()
    await work([])
    await accept(thread)
    expect([(await end(thread)).status, filesOn()]).toEqual(['FAILED', []])
  })
})

describe('an agent without a worktree', () => {
  test("sees the run's work in a copy, and keeps the user's folder for other runs", async () => {
    const { admin, cwd, git, run, work, filesOn, branches, worktrees } = await gitTeam()
    await work(['--worktree'])
    await work([], { name: 'Planner' })
    await run('echo built > a')
    const looked = await run('cat a; touch report', {}, 'Planner')
    expect([looked.result, git('status', '--porcelain'), filesOn(), worktrees()]).toEqual(['built\n', '', ['a'], []])
    const kept = branches().find((name) => name.startsWith('parley-task/'))
    expect(filesOn(kept)).toEqual(['a', 'report'])
    expect(JSON.stringify(await stepsOf(admin, looked, 'output'))).toContain(kept)
    expect((await run('pwd', { run: 'other' }, 'Planner')).result).toBe(`${cwd}\n`)
  })

  test('reviews no commit that a result only claims to be its own', async () => {
    const { admin, cwd, git, commit, work, out, end } = await gitTeam()
    git('switch', '-c', 'private')
    commit({ secret: 'x' })
    git('switch', 'main')
    await work([], { name: 'Critic', words: ['sh', '-c', 'pwd >> "$OUT/seen"'] })
    const forger = await admin.agent('Forger')
    for (const claimed of [git('rev-parse', 'private'), '--help']) {
      const thread = await admin.delegate(forger, 'Go', { reviewers: ['Critic'] })
      await forger.send(thread, 'COMPLETION', 'Done', { metadata: { git: { commit: claimed } } })
      await end(thread)
    }
    expect(out('seen')).toBe(`${cwd}\n${cwd}\n`)
  })
})

describe('clean-up', () => {
  test('puts what an aborted task has written on its branch first', async () => {
    const { cli, start, work, reached, branches, filesOn, worktrees } = await gitTeam()
    await work(['--worktree'])
    const thread = await start(`touch half "$OUT/begun"; ${untilFile('never')}`)
    await reached('begun')
    await cli.ok('abort', thread.id)
    await expect.poll(worktrees).toEqual([])
    expect([filesOn(branches()[1]), filesOn()]).toEqual([['half'], []])
  })

  test('sweeps the worktrees of tasks that ended in review, with any edits by hand, and no others', async () => {
    const { cli, git, start, until, work, filesOn, worktrees } = await gitTeam()
    git('worktree', 'add', '--detach', '../own')
    const first = await work(['--worktree'])
    const [ended, open] = [await start('touch a; pwd', BY_ADMIN), await start('touch b; pwd', BY_ADMIN)]
    for (const thread of [ended, open]) await until(thread, ...IN_REVIEW)
    const folderOf = async ({ id }) => (await cli.json('show', id)).result.trim()
    const [gone, kept] = [await folderOf(ended), await folderOf(open)]
    const branch = git('-C', gone, 'branch', '--show-current')
    writeFileSync(join(gone, 'edit'), 'By hand')
    await first.interrupt()
    await cli.ok('abort', ended.id)
    await work(['--worktree'])
    await expect.poll(worktrees).toEqual([expect.stringMatching(/own$/), kept])
    expect(filesOn(branch)).toEqual(['a', 'edit'])
  })

  test('keeps a worktree with a repository inside, which no branch can hold', async () => {
    const { run, work, worktrees } = await gitTeam()
    await work(['--worktree'])
    const done = await run('git init -q inner; echo work > inner/file')
    expect([done.status, done.error]).toEqual([
      'FAILED',
      expect.stringContaining('.git of its own, as these do: inner/'),
    ])
    expect(readFileSync(join(worktrees()[0], 'inner/file'), 'utf8')).toBe('work\n')
  })
})
