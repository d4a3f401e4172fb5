import { once } from 'node:events'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { findCredentials } from '../../src/cli/session/credentials.js'
import { shorten } from '../../src/cli/terminal/text.js'
import { inert } from '../../src/protocol/inert.js'
import { cliOf, parley } from '../support/cli.js'
import { loadedIn, LOADER } from '../support/loaded.js'
import { scratchFolder, startParley } from '../support/parley.js'
import { runParley } from '../support/process.js'

const ONE_SENTENCE = /^[^\n]+\.\n$/

function folderWithToken(bytes: Buffer | string) {
  const cwd = scratchFolder()
  mkdirSync(join(cwd, 'data'))
  writeFileSync(join(cwd, 'data', 'admin-token'), bytes)
  return cwd
}

test('a flag beats its variable, which beats the saved token, however an editor saved that', async () => {
  const { url, admin } = await startParley()
  const [first, second] = await admin.agents('First', 'Second')
  const cwd = folderWithToken(Buffer.from(`\uFEFF${admin.token}\r\n`, 'utf16le'))
  const who = async (args, env, from = cwd) =>
    JSON.parse((await parley([...args, '--json'], { cwd: from, env: { PARLEY_URL: url, ...env } })).stdout).name

  expect(await who(['whoami'], {})).toBe('admin')
  expect(await who(['whoami'], { PARLEY_TOKEN: first.token })).toBe('First')
  expect(await who(['--token', second.token, 'whoami'], { PARLEY_TOKEN: first.token })).toBe('Second')
  expect(await who(['whoami', '--data-dir', join(cwd, 'data')], {}, scratchFolder())).toBe('admin')
  expect(await who(['whoami'], { PARLEY_ADMIN_TOKEN: admin.token }, scratchFolder())).toBe('admin')
})

test("the admin's token is not offered to another machine, to a task's program, or for an empty --token", () => {
  const cwd = folderWithToken('the-secret\n')
  const find = (flags, env = {}) => findCredentials({ dataDir: 'data', ...flags }, { cwd, env })
  for (const url of ['localhost:1', 'http://127.0.0.2:4000/graphql', 'http://[::1]:4000'])
    expect(find({ url }).token).toBe('the-secret')
  for (const url of ['https://parley.example', 'http://127.0.0.1.example', 'http://localhost@parley.example'])
    expect(() => find({ url }, { PARLEY_ADMIN_TOKEN: 'another' })).toThrow('stays on this machine')
  expect(() => find({}, { PARLEY_THREAD_ID: 'thr_1' })).toThrow('PARLEY_TOKEN is not')
  expect(() => find({ token: '' })).toThrow('--token is empty')
})

test('a wrong token, no token and a stopped server each get one sentence and a code of their own', async () => {
  const { url, admin, stop } = await startParley()
  const cli = cliOf(admin)
  const wrong = await cli(['threads', '--token', 'not-the-token'])
  expect(wrong).toEqual({ code: 4, stdout: '', stderr: expect.stringMatching(ONE_SENTENCE) })
  expect(wrong.stderr).toContain('the token from --token')
  expect(wrong.stderr).not.toContain('not-the-token')
  const named = await parley(['threads', '--url', url])
  expect(named).toMatchObject({ code: 4, stderr: expect.stringMatching(ONE_SENTENCE) })
  expect(named.stderr).toContain('start a server with "parley serve", or')
  expect((await parley(['threads'])).stderr).toContain('"parley serve" or "parley up"')

  await stop()
  for (const args of [['tail'], ['wait'], ['delegate', 'A', 'b', '--wait'], ['work', '--as', 'A', '--', 'cat']]) {
    const { code, stderr } = await cli(args)
    expect([code, stderr]).toEqual([3, expect.stringMatching(/^No Parley server answers at [^\n]+\.\n$/)])
  }
  expect(JSON.parse((await cli(['why', '--json'])).stderr).error.code).toBe('UNREACHABLE')
})

const BAD_USAGE = [
  [['thraeds'], 'Did you mean threads'],
  [['delegate'], "missing required argument 'child'"],
  [['delegate', 'A', 'b', '--timeout', 'soon'], 'a time such as'],
  [['delegate', 'A', 'b', '--arguments', '{'], 'must be JSON'],
  [['delegate', 'A', 'b', '--attach', 'missing.txt'], 'Cannot read the file "missing.txt"'],
  [['delegate', 'A'], 'as an argument, or on standard input'],
  [['threads', '--status', 'busy'], 'one of active'],
  [['status', '--progress', '101'], 'from 0 to 100'],
  [['ask', 'Why?'], 'Name the thread with --thread'],
  [['delegate', 'A', '- a list'], 'put -- before a name or text'],
  [['delegate', 'A', 'b', '--attach', '/dev/zero'], 'is over 67108864 bytes'],
  [['agents', 'Reviewer'], 'use one of list, show, add, retire'],
  [['threads', '--url', 'ftp://127.0.0.1'], 'is not an address'],
  [['show', '42'], 'is not the id of a thread'],
  [['answer', 'ask_1', '--approve', '--reject'], 'cannot be used with'],
  [['tokens', 'revoke', 'parley_secret'], 'not the token itself'],
]

test('bad usage is refused with advice, and exit code 2', async () => {
  const cli = cliOf((await startParley()).admin)
  for (const [args, advice] of BAD_USAGE)
    expect(await cli(args, { input: '' })).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(advice) })
})

test("a flag before a command's name is refused if the command has no use for it", async () => {
  const commands = [
    ['serve', '--port', '0'],
    ['demo'],
    ['backup', 'copy.db'],
    ['move', 'postgresql://127.0.0.1:1/none'],
  ]
  const cases = [
    ...commands.flatMap((command) => [
      [['--url', '127.0.0.1:1'], command],
      [['--token', 'secret'], command],
    ]),
    [['--json'], commands[0]],
    [['--json'], ['mcp']],
  ]
  for (const [flag, command] of cases)
    expect(await parley([...flag, ...command])).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining(`takes no ${flag[0]}`),
    })
})

test('help prints what --help does, at any depth, and refuses a command that does not exist', async () => {
  for (const names of [[], ['serve'], ['agents'], ['agents', 'add'], ['storage', 'prune']]) {
    const expected = await parley([...names, '--help'])
    expect(expected.stdout).toContain(['Usage: parley', ...names, '[options]'].join(' '))
    expect(await parley(['help', ...names])).toEqual(expected)
  }
  for (const names of [['nothing'], ['agents', 'nothing'], ['agents', 'add', 'nothing']])
    expect(await parley(['help', ...names])).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining('has no command "nothing"'),
    })
})

test('every command is in the manual, and its help has examples', async () => {
  const { stdout } = await parley(['--help'])
  const listing = stdout.slice(stdout.indexOf('Run:'), stdout.indexOf('Examples:'))
  const names = [...listing.matchAll(/^ {2}([a-z-]+) /gm)].map(([, name]) => name).filter((name) => name !== 'help')
  expect(names).toEqual(expect.arrayContaining(['serve', 'why', 'workspace']))
  for (const name of names) {
    expect(readFileSync('docs/cli.md', 'utf8')).toMatch(new RegExp(`^\\*\\*\`parley ${name}[ \`]`, 'm'))
    if (name !== 'serve') expect((await parley([name, '--help'])).stdout, name).toMatch(/\nExamples?:/)
  }
})

test("a group's help lists its commands with their arguments", async () => {
  const terms = [
    'agents add <name>',
    'people remove <name>',
    'tokens revoke <id>',
    'webhooks add <address>',
    'workspace set <name=value...>',
  ]
  for (const [group, ...term] of terms.map((one) => one.split(' ')))
    expect((await parley([group, '--help'])).stdout).toContain(`\n  ${term.join(' ')}  `)
})

test('control sequences go, and ordinary text stays', () => {
  const cases = {
    '\x1b[31mred\x1b[0m': 'red',
    '\x1b]0;title\x07a\x1b]8;;link\x1b\\b': 'ab',
    '\x1b]52;c;never ended\nnext': '52;c;never ended\nnext',
    '\x9b2Jx\x1bcy\x08\x07\x7f': 'xy',
    '\x1b\x1b[0m[2J': '[2J',
    'safe\rover\u202eride': 'safe\noverride',
    'a\tb\r\n<b>분석가 👩‍💻</b>': 'a\tb\r\n<b>분석가 👩‍💻</b>',
  }
  expect(Object.keys(cases).map(inert)).toEqual(Object.values(cases))
  expect(shorten('분석가 👩‍💻 analyst', 10)).toBe('분석가 👩‍💻…')
})

test('no command passes on a control sequence from a name, a message or an error, and JSON keeps it exactly', async () => {
  const { admin } = await startParley()
  const evil = 'a\x1b[2J\x1b]0;x\x07\x9b1m\u202eb'
  const child = await admin.agent('Child\u202e', {
    description: evil,
    capabilities: [{ name: 'c', description: evil }],
  })
  const thread = await admin.delegate(child, evil)
  const { ask } = await child.send(thread, 'QUESTION', evil, { ask: { choices: [evil] } })
  const cli = cliOf(admin)
  const looks = [
    ['threads'],
    ['agents'],
    ['agents', 'show', child.name],
    ['inbox'],
    ['why'],
    ['show', thread.id],
    ['show', ask.id],
  ]
  const runs = await Promise.all(looks.flatMap((args) => [cli(args), cli([...args, '--json'])]))
  await child.close(thread, 'FAILED', { error: evil })
  runs.push(
    await cli(['tail', thread.id]),
    await cli(['wait', thread.id]),
    await cli([evil]),
    await cli(['show', evil]),
  )
  for (const { stdout, stderr } of runs) {
    expect(stdout + stderr).toMatch(/a.*b/)
    expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]|\u202e/u)
  }
  expect((await cli.json('show', thread.id)).messages[0].content).toBe(evil)
})

test('colour is for terminals, unless NO_COLOR is set, and wide names keep a table straight', async () => {
  const { admin } = await startParley()
  await admin.agents('분석가', 'Dir-Code')
  const cli = cliOf(admin)
  expect((await cli(['agents'], { tty: true })).stdout).toContain('\x1b[')
  const plain = (await cli(['agents'], { tty: true, env: { NO_COLOR: '1' } })).stdout
  expect(plain).toBe(await cli.ok('agents'))
  expect(plain).toMatch(/^분석가 {4}offline.*\nDir-Code {2}offline/m)
})

test('a reader that leaves ends the command quietly, and unprinted items are not acknowledged', async () => {
  const { url, admin } = await startParley()
  const child = await admin.agent('Child')
  await admin.delegate(child, 'line\n'.repeat(200_000))
  const { child: process, ended } = runParley(['inbox', '--ack'], {
    env: { PARLEY_URL: url, PARLEY_TOKEN: child.token },
  })
  await once(process.stdout, 'data')
  process.stdout.destroy()
  expect(await ended).toMatchObject({ code: 0, stderr: '' })
  expect(await child.inbox()).toHaveLength(1)
})

test('a client command loads nothing of the server', async () => {
  const { url, admin } = await startParley()
  const { code, stderr } = await runParley(['threads', '--url', url, '--token', admin.token], { env: LOADER }).ended
  const urls = loadedIn(stderr)

  expect([code, urls.includes('src/client/connection/connection.ts')]).toEqual([0, true])
  expect(
    urls.filter((one) =>
      /src\/(store|live|core|graphql|doors|server)\/|node_modules\/(?!(commander|graphql-ws|eventsource-parser|@exodus\/bytes|env-paths|is-safe-filename)\/)/.test(
        one,
      ),
    ),
  ).toEqual([])
})

test('the help that the build has printed is the help of the commands, and loads none of them', async () => {
  const { code, stdout, stderr } = await runParley(['--help'], { env: LOADER }).ended
  expect([code, stdout]).toEqual([0, (await parley(['help'])).stdout])
  expect(loadedIn(stderr).filter((one) => one.includes('commander'))).toEqual([])
})
