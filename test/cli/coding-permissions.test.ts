import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { judge } from '../../src/runner/acp/policy.js'
import { patternsIn } from '../../src/runner/acp/commands.js'
import { coding, openApprovals } from '../support/coding-agent.js'
import { scratchFolder } from '../support/parley.js'

const edit = (path: string) => ({
  kind: 'edit',
  content: [{ type: 'diff', path, oldText: 'red\n', newText: 'blue\n' }],
})
const shell = (command: string, more = {}) => ({ kind: 'execute', rawInput: { command, ...more } })

function policyWith(...allowed: string[]) {
  const policy = { cwd: scratchFolder(), taskFolder: scratchFolder(), commands: allowed.flatMap(patternsIn), likes: [] }
  return { ...policy, verdict: (call) => judge(call, policy), allows: (call) => judge(call, policy) === 'allowed' }
}

test('an allowed command is allowed only as it stands', () => {
  const { allows, cwd } = policyWith('npm test', 'git diff *')
  const allowed = [
    'npm test',
    ` "npm"  'test' 2>&1`,
    'git diff',
    'git diff --stat "a b" >/dev/null && npm test',
    `cd ${cwd} && npm test`,
  ]
  expect(allowed.filter((line) => !allows(shell(line)))).toEqual([])
  const others = [
    ...['; touch x', '\ntouch x', ' && touch x', ' | tee x', ' &', ' > x', ' >&x', ' --watch', 's', ' "', '\r'].map(
      (end) => `npm test${end}`,
    ),
    ...['$(touch x)', '`touch x`', '"$(touch x)"', '<(touch x)', '$X', '*', '{a,b}', '~', '<<E\nE'].map(
      (word) => `git diff ${word}`,
    ),
    ...[
      'X=1 npm test',
      '(npm test)',
      './npm test',
      'cd / && npm test',
      'cd sub && npm test',
      'npm() { :; }',
      '# npm test',
      '',
    ],
  ]
  expect(others.filter((line) => allows(shell(line)))).toEqual([])
  expect(allows(shell('npm test', { cwd: '/' }))).toBe(false)
})

test('a command that only reads the folder goes unasked, and one that could do more does not', () => {
  const { allows, cwd, taskFolder } = policyWith()
  for (const folder of ['.git', 'sub']) mkdirSync(join(cwd, folder))
  symlinkSync(scratchFolder(), join(cwd, 'sub/link'))
  const reading = [
    `cat a.txt ${taskFolder}/spec.txt`,
    "rg -n --glob '*.ts' 'a|b' sub | sort | head -20",
    "nl -ba a.txt | sed -n '1,80p'",
    "find . -maxdepth 2 -name '*.ts' 2>/dev/null",
    'git status --short && git diff main..HEAD -- a.txt',
    `cd ${cwd}/sub && ls -la; grep -rn fence .`,
  ]
  expect(reading.filter((line) => !allows(shell(line)))).toEqual([])
  const others = [
    ...['/etc/hosts', '../a', 'sub/link/a', '~/a', 'sub/*', '$X', '.parley/admin-token', 'a > b', '< /etc/hosts'].map(
      (rest) => `cat ${rest}`,
    ),
    ...['--pre=sh a', '-L a', '-f/etc/hosts', '-z a'].map((rest) => `rg ${rest}`),
    ...['-i 1p a', "-n '1w b' a", "-n 1p a -e '1e id'"].map((rest) => `sed ${rest}`),
    ...['diff --output=a', '-c a=b status', 'branch new', 'diff /etc/hosts a'].map((rest) => `git ${rest}`),
    ...['grep -R a .', 'find . -delete', 'find -L .', 'sort -o a b', 'tail -f a', 'whoami', 'constructor'],
    `cd ${cwd}/sub && cat link/a`,
    `cd ${cwd}/sub && git status`,
  ]
  expect(others.filter((line) => allows(shell(line)))).toEqual([])
  expect(allows(shell('cat link/a', { workdir: 'sub' }))).toBe(false)
  const content = [{ type: 'content', content: { type: 'text', text: '[in sub] (Reads [it])' } }]
  expect(allows({ kind: 'execute', title: 'cat link/a', content })).toBe(false)
  mkdirSync(join(cwd, '.parley'))
  expect(allows(shell('grep -r token .'))).toBe(false)
})

test('a known agent that is started by another command is started again, so that it asks', async () => {
  const hello = { agentInfo: { name: '@agentclientprotocol/claude-agent-acp', version: '1' } }
  const { agent, start } = await coding({ hello })
  await start()
  await agent.next()
  expect(agent.asked('session/new')).toMatchObject([
    { _meta: { claudeCode: { options: { settings: { permissions: { ask: ['*'] } } } } } },
  ])
})

test('the like of a command keeps its subcommand, and is the command itself where there is none', () => {
  const { verdict } = policyWith('npm test')
  const lines = ['git add a.txt', 'npm test && npm run lint --fix', 'rm -r "my build"', 'sudo rm a.txt', 'echo $X']
  expect(lines.map((line) => verdict(shell(line)).like)).toEqual([
    'running git add *',
    'running npm run lint *',
    "running rm -r 'my build'",
    'running sudo rm a.txt',
    undefined,
  ])
})

test("only the agent's own files and Parley's tools go unasked", () => {
  const { allows, cwd, taskFolder } = policyWith()
  const outside = scratchFolder()
  symlinkSync(outside, join(cwd, 'link'))
  symlinkSync(join(outside, 'new'), join(cwd, 'dangling'))
  const read = (path) => ({ kind: 'read', locations: [{ path }] })
  const allowed = [
    ...[join(cwd, 'new/deep/a.ts'), '.gitignore'].map(edit),
    ...[join(taskFolder, 'spec.txt'), '.git/HEAD'].map(read),
    { kind: 'other', name: 'mcp__parley__ask_parent' },
    { kind: 'execute', rawInput: { server: 'parley', tool: 'consult' }, _meta: { is_mcp_tool_call: true } },
    { kind: 'other', _meta: { 'gemini-cli': { mcp: { server_name: 'parley', tool_name: 'wait' } } } },
  ]
  expect(allowed.filter((call) => !allows(call))).toEqual([])
  const others = [
    ...[
      '../a',
      `${cwd}-2/a`,
      'link/a',
      'link/../a',
      'dangling',
      '~/a',
      '.git/hooks/pre-commit',
      '.claude/settings.json',
    ].map(edit),
    ...[join(outside, 'a'), '.parley/admin-token'].map(read),
    edit(join(taskFolder, 'bin/parley')),
    { ...edit('a'), locations: [{ path: join(outside, 'a') }] },
    { kind: 'edit' },
    { ...read('a'), rawInput: { command: 'cat a; touch b' } },
    { kind: 'search', rawInput: { path: cwd, pattern: '../*' } },
    { kind: 'fetch', rawInput: { url: 'https://example.com' } },
    { kind: 'other', name: 'mcp__parley__other__drop' },
    { kind: 'execute', title: 'mcp__parley__inbox' },
    { kind: 'execute', rawInput: { server: 'parley', tool: 'consult', command: 'touch b' } },
  ]
  expect(others.filter(allows)).toEqual([])
})

test('anything else is an approval that shows the command or the diff, and a rejection gives its reason', async () => {
  const { agent, cli, start, end, approval, cwd } = await coding({ flags: ['--allow', 'npm test'] })
  const thread = await start()
  const prompt = await agent.next()
  expect(await prompt.run('npm test')).toBe('allow_once')
  expect(await prompt.request(edit(join(cwd, 'page.css')))).toBe('allow_once')

  const editing = prompt.request(edit(join(scratchFolder(), 'theme.css')))
  const diff = await approval()
  expect(diff.context).toMatch(/^```diff\n--- .*theme\.css\n[^]*\n-red\n\+blue\n```/)
  await cli.ok('answer', diff.id, '--approve')
  expect(await editing).toBe('allow_once')

  const running = prompt.run('npm test; echo "```" \x1b]; touch x \x07')
  const command = await approval()
  expect(command.context).toContain('````sh\nnpm test; echo "```" \\u{1b}]; touch x \\u{7}\n````')
  expect(await cli(['answer', command.id, '--always'])).toMatchObject({ code: 2 })
  await cli.ok('answer', command.id, '--reject', 'Leave x alone.')
  expect(await running).toBe('reject_once')
  const told = await agent.next()
  expect(told.text).toContain('[REJECTED by person "admin"]\n> Leave x alone.')
  await told.finish('I left it.')
  expect((await end(thread)).result).toBe('I left it.')
})

test('a person allows the like for the rest of the task, through a restart, and for no other task', async () => {
  const { agent, cli, start, end, approval } = await coding()
  const thread = await start()
  const first = (await agent.next()).run('git add a.txt')
  const { id } = await approval()
  expect(await cli.ok('show', id)).toContain('--always')
  expect(await cli.ok('answer', id, '--always')).toContain('allows running git add *')
  expect(await first).toBe('allow_once')
  await cli.ok('restart', thread.id)
  const again = await agent.next()
  expect(await again.run('git add b.txt')).toBe('allow_once')
  for (const time of ['first', 'second']) {
    const pushing = again.run('git push -f')
    await cli.ok('answer', (await approval()).id, '--approve', time)
    expect(await pushing).toBe('allow_once')
  }
  await again.finish('Done.')
  await end(thread)

  await start()
  ;(await agent.next()).run('git add c.txt').catch(() => {})
  expect((await approval()).question).toBe('May I run `git add c.txt`?')
})

test('whoever waits for the task at a terminal can allow the like there', async () => {
  const { agent, cli } = await coding()
  const waiting = cli(['delegate', 'Worker', 'Go', '--wait'], { tty: true })
  const prompt = await agent.next()
  const running = prompt.run('git add a.txt')
  await waiting.shows('Approve? [y/n/a]')
  const [{ id }] = await cli.json('threads')
  await cli(['wait', id]).shows('Worker needs an approval: May I run `git add a.txt`?')
  waiting.type('a')
  expect([await running, await prompt.run('git add b.txt')]).toEqual(['allow_once', 'allow_once'])
})

test('an approval is withdrawn when its agent is interrupted, and one that is withdrawn allows nothing', async () => {
  const { agent, admin, cli, start, approval } = await coding()
  const thread = await start()
  const first = (await agent.next()).run('make')
  await approval()
  await cli.ok('send', thread.id, 'Do not build.')
  expect(await first).toBe('cancelled')
  await expect.poll(() => openApprovals(admin)).toEqual([])

  const second = (await agent.next()).run('make all')
  await admin.mutate('cancelAsk', { askId: (await approval()).id })
  expect(await second).toBe('reject_once')
  expect((await agent.next()).text).toContain('Nobody approved it')
})

test('--allow-all asks for nothing', async () => {
  const { agent, start } = await coding({ flags: ['--allow-all'] })
  await start()
  expect(await (await agent.next()).run('make $TARGET > log')).toBe('allow_once')
})
