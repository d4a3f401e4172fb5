import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, test } from 'vitest'
import { parley } from '../support/cli.js'
import { scriptedAgent } from '../support/coding-agent.js'
import { repository } from '../support/git.js'
import { project, startTeam } from '../support/teams.js'

const FILE = `agents:
  Shouter: { command: [tr, a-z, A-Z] }
  Fragile: { command: [sh, -c, 'test -f mended && cat'] }
workflows:
  shout:
    inputs: { words: }
    stages:
      loud: { agent: Shouter, task: '{{ inputs.words }}' }
      echo: { needs: [loud], agent: Fragile, task: '{{ stages.loud.result }}!' }
  reviewed:
    stages:
      loud: { agent: Shouter, task: hello, reviewers: [admin] }
      ship: { needs: [loud], approval: true, agent: Shouter, task: '{{ stages.loud.result }} shipped' }
  nightly:
    schedule: { cron: '0 2 1 1 *' }
    stages:
      loud: { agent: Shouter, task: night }
`

test('a run that has failed is reported, and goes on from its failure', async () => {
  const cwd = project({ 'parley.yaml': FILE, 'sub/file': '' })
  const { cli, up } = await startTeam(cwd)
  const start = ['run', 'shout', '--input', 'words=a=b', '--no-input', '--run', 'night', '--budget', '3usd', '--wait']
  expect((await cli(start)).stderr).toContain('Start the team with "parley up"')
  await up({ cwd: join(cwd, 'sub') })
  expect((await cli(['run', 'shuot'])).stderr).toContain('Did you mean "shout"?')
  expect((await cli(['run', 'shout', '--input', 'word=x'])).stderr).toContain('Did you mean "words"?')

  expect(await cli(start)).toEqual({
    code: 5,
    stdout: '',
    stderr: expect.stringContaining('stage echo ended as FAILED'),
  })
  expect((await cli(['runs'])).stdout).toMatch(/night +shout +FAILED .* 1 completed, 1 failed/)
  expect((await cli(['show', 'night'])).stdout).toMatch(
    /\$3\.00.*loud +SUCCEEDED.*Shouter +COMPLETED.*echo +FAILED.*Fragile +FAILED.*Needs a person.*parley rerun night/s,
  )

  writeFileSync(join(cwd, 'mended'), '')
  const again = await cli(['rerun', 'night', '--wait'])
  expect(again).toMatchObject({ code: 0, stdout: 'A=B!\n' })
  expect(again.stderr).not.toContain('Shouter')
  expect((await cli(['rerun', 'night', '--from', 'loud', '--wait'])).stderr).toContain('Shouter')
  expect((await cli(['show', 'night'])).stdout).toMatch(/Status +SUCCEEDED.*Nothing needs a person/s)
})

test('whoever waits for a run gives its verdicts and approvals at the terminal', async () => {
  const { cli, up } = await startTeam(project({ 'parley.yaml': FILE }))
  await up()
  const waiting = cli(['run', 'reviewed', '--wait'], { tty: true, env: { TERM: 'dumb' } })
  await waiting.shows('Accept?')
  waiting.type('more')
  await expect.poll(() => waiting.output.stderr).toMatch(/MORE\n.*Accept\?/s)
  waiting.type('y')
  await waiting.shows('Approve?')
  waiting.type('y')
  expect(await waiting).toMatchObject({ code: 0, stdout: 'HELLO\n\nMORE SHIPPED\n' })

  const unattended = await cli(['run', 'reviewed', '--run', 'left', '--wait', '--no-input'])
  expect(unattended).toMatchObject({ code: 6, stderr: expect.stringContaining('awaits a review') })
  expect((await cli(['show', 'left'])).stdout).toMatch(/Needs a person\n +A review of "hello".*parley review thr_/s)
})

test("two projects do not get each other's tasks, and a workflow that leaves the file leaves the server", async () => {
  const [shop, blog] = [project({ 'parley.yaml': FILE }), project({ 'parley.yaml': FILE })]
  const { admin, cli, up } = await startTeam(shop)
  const saved = async () =>
    (await admin.query('{ workflows { nodes { name } } }')).workflows.nodes.map(({ name }) => name).sort()
  const first = await up()
  expect(await saved()).toEqual(['nightly', 'reviewed', 'shout'])
  expect(await cli(['up'], { cwd: blog })).toMatchObject({ code: 1, stderr: expect.stringContaining('is at work') })
  expect((await cli(['run', 'reviewed'], { cwd: blog })).stderr).toContain('Run "parley up" here first')
  expect((await first.stop()).code).toBe(0)
  expect((await cli(['up'], { cwd: blog })).stderr).toContain('has a schedule')

  project({ 'parley.yaml': FILE.replace(/ {2}nightly:.*/s, '') }, shop)
  await (await up()).stop()
  expect(await saved()).toEqual(['reviewed', 'shout'])
  await up({ cwd: blog })
})

/** Stands in for every coding agent of a template. */
const SCRIPT = `#!/bin/sh
case $(cat) in
  *'Review: '*) echo Good. ;;
  *'Split this into'*) echo '["one", "two"]' ;;
  *'one entry for each task'*) echo '{"agreed": true, "consensus": ["one"]}' ;;
  *'Do these agree'*|*'Do at least two'*) echo '{"agreed": true, "consensus": "It is so."}' ;;
  *) echo "$PARLEY_AGENT has done it." ;;
esac
`

test.for([
  ['feature', 'Ready to merge: Add a login page\n', 5],
  ['spec', '{"agreed": true, "consensus": "It is so."}\n', 11],
])('the template %s runs to its end', async ([template, result, stages]) => {
  const cwd = project({ 'bin/codex-acp': '', 'bin/gemini': '', 'bin/script': SCRIPT })
  const init = () => parley(['init', '--template', template], { cwd, env: { PATH: join(cwd, 'bin') } })
  expect((await init()).stdout).toContain('a team of Codex, Gemini CLI.')
  expect(await init()).toMatchObject({ code: 1, stderr: expect.stringContaining('exists already') })
  const written = readFileSync(join(cwd, 'parley.yaml'), 'utf8')
  const env = { PATH: join(cwd, 'bin') + delimiter + process.env.PATH, PORT: '0' }
  expect(await parley(['up', '--check'], { cwd, env })).toMatchObject({ code: 0, stderr: '' })

  project({ 'parley.yaml': written.replace(/agent: (codex|gemini)/g, 'command: [bin/script]') }, cwd)
  const { cli, up } = await startTeam(cwd)
  await up()
  const run = await cli(['run', template, '--input', 'goal=Add a login page', '--wait'], { input: 'y\n' })
  expect(run).toMatchObject({ code: 0, stdout: result })
  expect(run.stderr.match(/\] +SUCCEEDED/g)).toHaveLength(stages)
  expect(run.stderr).toContain('ACCEPTED')
})

test('with no coding agent installed, stand-ins play the team, and no file is written over', async () => {
  const init = (cwd: string) => parley(['init'], { cwd, env: { PATH: cwd } })
  const cwd = project({})
  expect((await init(cwd)).stdout).toMatch(/a team of stand-ins.*No coding agent was found.*To use Codex, run/s)
  expect(await parley(['up', '--check'], { cwd, env: { PORT: '0' } })).toMatchObject({ code: 0, stderr: '' })

  const taken = project({ 'stand-in.mjs': 'Mine' })
  expect(await init(taken)).toMatchObject({ code: 1, stderr: expect.stringContaining('stand-in.mjs exists already') })
  expect(readdirSync(taken)).toEqual(['stand-in.mjs'])
})

test("a team's work lands on the run's branch, which the report names", async () => {
  const repo = repository({ 'package.json': '{"scripts": {"test": "true"}}', 'package-lock.json': '{}' })
  const { cwd, env } = repo
  const PATH = join(project({ 'bin/gemini': '' }), 'bin') + delimiter + env.PATH
  expect((await parley(['init'], { cwd, env: { ...env, PATH } })).code).toBe(0)
  expect(repo.read('parley.yaml')).toMatch(/Coder:.*worktree: true.*check: \[sh, -c, 'npm ci && npm test'\]/s)
  repo.write({
    'parley.yaml': `agents:
  Coder: { command: [tee, page.txt], worktree: true, check: [grep, -q, login, page.txt] }
workflows:
  write: { stages: { only: { agent: Coder, task: A login page } } }
`,
  })
  const { cli, up } = await startTeam(cwd)
  await up({ env })
  expect((await cli(['run', 'write', '--run', 'night', '--wait'], { env })).stderr).toContain('"parley merge night"')
  expect(repo.filesOn()).toContain('page.txt')
  expect((await cli(['show', 'night'], { env })).stdout).toMatch(/Branch +parley\/night\n.*ready to merge/s)
  expect((await cli(['merge', 'night'], { env })).code).toBe(0)
  expect((await cli(['show', 'night'], { env })).stdout).toContain('Nothing needs a person')
})

test('a coding agent has the instructions and the allowed commands of its entry', async () => {
  const agent = await scriptedAgent()
  const entry = { acp: agent.command, instructions: 'Be brief.', allow: ['npm test'], capabilities: ['code'] }
  const workflows = { mend: { stages: { only: { capability: 'code', task: 'Mend it' } } } }
  const { cli, up } = await startTeam(
    project({ 'parley.yaml': JSON.stringify({ agents: { Coder: entry }, workflows }) }),
  )
  await up()
  const run = cli(['run', 'mend', '--wait'], { input: 'no\n' })
  const prompt = await agent.next()
  expect(prompt.text).toMatch(/Be brief.*Mend it/s)
  expect(await prompt.run('npm test')).toBe('allow_once')
  void prompt.run('npm publish').catch(() => {})
  await (await agent.next()).finish('Mended, and not published.')
  expect(await run).toMatchObject({
    code: 0,
    stdout: 'Mended, and not published.\n',
    stderr: expect.stringContaining('npm publish'),
  })
})
