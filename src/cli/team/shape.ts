// The shape of a team's file, and every mistake in it that can be found without a server.
import { z } from 'zod'
import { keyOf } from '../../core/input/text.js'
import { checkDefinition } from '../../protocol/workflows/check.js'
import { Definition, PlainName } from '../../protocol/workflows/definition.js'
import { checkShape, unknownName, type Problem } from '../../protocol/workflows/problems.js'
import { AGENTS } from '../../runner/acp/agents.js'
import { patternsIn } from '../../runner/acp/commands.js'
import { STORES } from '../../runner/environment.js'
import { NOT_FOR_REMOTE, whyNoAddress } from './remote.js'

function choice<Name extends string>(what: string, names: Name[]): z.ZodEnum<{ [N in Name]: N }> {
  return z.enum(names, { error: ({ input }) => unknownName(what, String(input), names) })
}

const words = z
  .array(z.string(), { error: 'No shell is used, so give a list of words, such as [npm, test]' })
  .min(1, 'The list is empty')

const Member = z.strictObject({
  agent: choice('coding agent', Object.keys(AGENTS) as (keyof typeof AGENTS)[])
    .optional()
    .describe('An installed coding agent.'),
  args: words.optional().describe("With agent: that program's own flags."),
  acp: words.optional().describe('Any program that speaks the Agent Client Protocol, with its arguments.'),
  command: words.optional().describe('Any program: the task is its input, and its output the result.'),
  a2a: z.string().optional().describe('The address of a remote A2A agent.'),
  a2aTokenEnv: z.string().optional().describe("With a2a: the variable that holds that agent's token."),
  description: z.string().optional().describe('What it is for.'),
  instructions: z.string().optional().describe('What it is told before every task.'),
  capabilities: z.array(z.string().trim().min(1)).optional().describe('What it can do, as name or name=description.'),
  concurrency: z.int().min(1).max(1000).optional().describe('How many tasks may run at once. One unless told.'),
  worktree: z.boolean().optional().describe("Whether each task gets a git worktree, and lands on the run's branch."),
  check: words.optional().describe('A command that must pass before work is handed in, and again when it lands.'),
  checkTimeoutSeconds: z
    .number()
    .positive()
    .optional()
    .describe('How long the check may take. 30 minutes unless told.'),
  allow: z.array(z.string()).optional().describe('Commands that it may run unasked. End one in * for any arguments.'),
  allowAll: z.boolean().optional().describe('Lets it do anything unasked, as in a sandbox.'),
  keepEnv: z.array(choice('withheld variable', STORES)).optional().describe('Withheld variables to pass on.'),
})

const AgentName = z.string().regex(/^\S(.{0,198}\S)?$/, 'must be one line of at most 200 characters')

export const TeamShape = z
  .strictObject({
    agents: z.record(AgentName, Member).nullish().describe('The agents that "parley up" runs, by name.'),
    workflows: z.record(PlainName, Definition).nullish().describe('What "parley run" starts, by name.'),
  })
  .meta({ title: 'A Parley team' })

export type Member = z.infer<typeof Member>

export interface Team {
  agents: Record<string, Member>
  workflows: Record<string, Definition>
}

/** The keys of an agent whose entries are words for a program, whatever YAML would take them for. */
export const WORD_LISTS = ['args', 'acp', 'command', 'check', 'allow']

export function checkTeam(value: unknown): { value: Team } | { problems: Problem[] } {
  const shaped = checkShape(TeamShape, value)
  if ('problems' in shaped) return shaped
  const team = { agents: shaped.value.agents ?? {}, workflows: shaped.value.workflows ?? {} }
  const problems = [...twins(team, 'agents'), ...twins(team, 'workflows')]
  const add = (lead: string[], found: Iterable<Problem>): void => {
    for (const { path, message } of found) problems.push({ path: [...lead, ...path], message })
  }
  for (const [name, member] of Object.entries(team.agents)) add(['agents', name], memberProblems(member))
  for (const [name, definition] of Object.entries(team.workflows)) {
    const checked = checkDefinition(definition)
    if ('problems' in checked) add(['workflows', name], checked.problems)
  }
  return problems.length > 0 ? { problems } : { value: team }
}

function* twins(team: Team, part: keyof Team): Generator<Problem> {
  const seen = new Map<string, string>()
  for (const name of Object.keys(team[part])) {
    const twin = seen.get(keyOf(name))
    if (twin) yield { path: [part, name], message: `Case does not count, so this is "${twin}" again. Rename one.` }
    seen.set(keyOf(name), name)
  }
}

function* memberProblems(member: Member): Generator<Problem> {
  const [kind, second] = (['agent', 'acp', 'command', 'a2a'] as const).filter((key) => member[key])
  if (!kind) yield { path: [], message: 'Say what runs it, with agent, acp, command or a2a.' }
  if (second) yield { path: [second], message: `An agent cannot have both ${kind} and ${second}. Keep one.` }
  if (member.args && !(member.agent && member.args[0]!.startsWith('-')))
    yield { path: ['args'], message: 'This takes only flags for a coding agent that is named with agent.' }
  for (const key of ['allow', 'allowAll'] as const)
    if (member[key] && kind === 'command')
      yield { path: [key], message: 'Only a coding agent asks for permission. Leave this out, or use agent or acp.' }
  const mistake = member.a2a !== undefined && whyNoAddress(member.a2a)
  if (mistake) yield { path: ['a2a'], message: mistake }
  if (member.a2aTokenEnv !== undefined && !member.a2a)
    yield { path: ['a2aTokenEnv'], message: 'This is only for an agent that has a2a.' }
  for (const key of NOT_FOR_REMOTE)
    if (member[key] && kind === 'a2a')
      yield { path: [key], message: 'A remote agent runs nothing on this machine. Leave this out.' }
  if (member.allow && member.allowAll)
    yield { path: ['allowAll'], message: 'An agent cannot have both allow and allowAll. Keep one.' }
  for (const [i, line] of (member.allow ?? []).entries())
    if (!patternsIn(line))
      yield { path: ['allow', i], message: 'Give plain words that may end in *, such as "npm test *".' }
}

/** Those whom a workflow may name besides the file's own agents. */
export interface Others {
  names: string[]
  capabilities: string[]
}

/** The agents, reviewers and capabilities that these workflows name, and that do not exist. */
export function* strangers({ agents, workflows }: Team, others: Others): Generator<Problem> {
  const known = {
    agent: [...Object.keys(agents), ...others.names],
    capability: [
      ...Object.values(agents).flatMap(({ capabilities = [] }) => capabilities.map((one) => one.split('=')[0]!.trim())),
      ...others.capabilities,
    ],
  }
  const keys = { agent: new Set(known.agent.map(keyOf)), capability: new Set(known.capability.map(keyOf)) }
  // Only its card says what a remote agent can do.
  const hasRemote = Object.values(agents).some(({ a2a }) => a2a)
  for (const [workflow, { stages }] of Object.entries(workflows))
    for (const [stage, spec] of Object.entries(stages))
      for (const field of ['agent', 'agents', 'reviewers', 'capability'] as const) {
        const what = field === 'capability' ? field : 'agent'
        const path = ['workflows', workflow, 'stages', stage, field]
        for (const [i, name] of [spec[field] ?? []].flat().entries())
          if (!keys[what].has(keyOf(name)) && !(what === 'capability' && hasRemote))
            yield {
              path: Array.isArray(spec[field]) ? [...path, i] : path,
              message: unknownName(what, name, known[what]),
            }
      }
}
