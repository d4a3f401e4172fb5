import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { TeamShape } from '../../src/cli/team/shape.js'
import { parley } from '../support/cli.js'
import { project } from '../support/teams.js'

const FILE = `agents:
  Coder:
    command: [sleep, 0.10]
    capabilities: [code=Writes code]
  Reviewer: { command: [cat] }
workflows:
  feature:
    inputs: { goal: }
    stages:
      plan:
        agent: Coder
        task: 'Plan {{ inputs.goal }} für alle'
      build:
        needs: [plan]
        capability: code
        task: '{{ stages.plan.result }}'
        reviewers:
          - admin
          - Reviewer
`

const env = { PORT: '0' }

const MISTAKES = [
  ['agents:', 'agnets:', '1: agnets: There is no key "agnets". Did you mean "agents"?'],
  [
    'capabilities:',
    'capabilites:',
    '4: agents.Coder.capabilites: There is no key "capabilites". Did you mean "capabilities"?',
  ],
  [
    'command: [cat]',
    'agent: cludae',
    '5: agents.Reviewer.agent: There is no coding agent "cludae". Did you mean "claude"?',
  ],
  ['[sleep, 0.10]', 'sleep 1', '3: agents.Coder.command: No shell is used'],
  ['[sleep, 0.10]', '[no-such-program]', '3: agents.Coder.command: There is no program "no-such-program"'],
  ['command: [cat]', 'command: [cat], acp: [cat]', '5: agents.Reviewer.command: An agent cannot have both'],
  ['Reviewer: {', 'coder: {', '5: agents.coder: Case does not count'],
  ['Reviewer: {', 'Coder: {', '5: This key is there already'],
  [
    'agent: Coder',
    'agent: Codr',
    '11: workflows.feature.stages.plan.agent: There is no agent "Codr". Did you mean "Coder"?',
  ],
  [
    '- Reviewer',
    '- Reviwer',
    '19: workflows.feature.stages.build.reviewers.1: There is no agent "Reviwer". Did you mean "Reviewer"?',
  ],
  [
    'capability: code',
    'capability: cod',
    '15: workflows.feature.stages.build.capability: There is no capability "cod". Did you mean "code"?',
  ],
  ['[plan]', '[plna]', '14: workflows.feature.stages.build.needs.0: There is no stage "plna". Did you mean "plan"?'],
  [
    'inputs.goal',
    'inputs.gaol',
    '12: workflows.feature.stages.plan.task: There is no input "gaol". Did you mean "goal"?',
  ],
  ["'{{ stages.plan.result }}'", '{{ stages.plan.result }}', '16: YAML takes a text that begins with { for a mapping'],
  [
    'capability: code',
    'capability: code\n        outputSchema: { type: lst }',
    '16: workflows.feature.stages.build.outputSchema: This is not a usable JSON Schema',
  ],
  [
    '{ goal: }',
    '{ goal: { default: 12345678901234567891 } }',
    '8: The number 12345678901234567891 cannot be kept exactly',
  ],
  ['{ goal: }', '&all { goal: *all }', '8: *all is inside what it stands for'],
  ['command: [cat]', 'command: [cat], worktree: true', '5: agents.Reviewer.worktree: There can be no worktrees here'],
  ['agent: Coder', 'agent:', '11: workflows.feature.stages.plan.agent: This is empty'],
  ['agent: Coder', 'agent:\u00a0Coder', '11: This line has a no-break space'],
  ['    stages:', '\tstages:', '9: This is not YAML: Tabs'],
]

test('a mistake is refused with its line, before anything starts', async () => {
  for (const [right, wrong, message] of MISTAKES) {
    const cwd = project({ 'parley.yaml': FILE.replace(right, wrong) })
    expect(await parley(['up'], { cwd, env })).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining(`parley.yaml:${message}`),
    })
    expect(readdirSync(cwd)).toEqual(['parley.yaml'])
  }
})

test('the file is found from a subfolder, and reads the same however it was saved', async () => {
  const check = (content) =>
    parley(['up', '--check', '--json'], { cwd: join(project({ 'parley.yaml': content, 'a/b/c': '' }), 'a/b'), env })
  const plain = await check(FILE)
  expect(JSON.parse(plain.stdout).agents.Coder.command).toEqual(['sleep', '0.10'])
  const windows = `\uFEFF${FILE.replaceAll('\n', '\r\n')}`
  for (const content of [windows, Buffer.from(windows, 'utf16le')]) expect(await check(content)).toEqual(plain)
  expect((await check(Buffer.from(FILE, 'latin1'))).stderr).toContain('Save it again as UTF-8')
})

test('the JSON Schema for editors is that of the file', () => {
  const shipped = JSON.parse(readFileSync('schema/parley.schema.json', 'utf8'))
  expect(shipped).toEqual(z.toJSONSchema(TeamShape, { target: 'draft-7', io: 'input' }))
})
