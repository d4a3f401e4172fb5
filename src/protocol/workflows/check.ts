// Every mistake in a workflow that can be found without running it. The server and the team's file share this check.
import { MAX_STAGES } from './bounds.js'
import { Definition, upstreamOf, type StageSpec } from './definition.js'
import { checkShape, unknownName, type Problem } from './problems.js'
import { nextTime } from './schedule.js'
import { liquidProblem, parseExpression, parseText } from './templates.js'

/** What templates can read of a stage. */
const OF_A_STAGE = ['status', 'result', 'output', 'results']

export function checkDefinition(value: unknown): { value: Definition } | { problems: Problem[] } {
  const shaped = checkShape(Definition, value)
  if ('problems' in shaped) return shaped
  const definition = shaped.value
  const stages = Object.entries(definition.stages)
  if (stages.length === 0 || stages.length > MAX_STAGES)
    return { problems: [{ path: ['stages'], message: `A workflow has from 1 to ${MAX_STAGES} stages.` }] }
  const problems = [...scheduleProblems(definition)]
  for (const [name, stage] of stages) {
    const graph = [...graphProblems(definition, name, stage)]
    const own = [
      ...graph,
      ...agentProblems(stage),
      ...(graph.length > 0 ? [] : templateProblems(definition, name, stage)),
    ]
    problems.push(...own.map(({ path, message }) => ({ path: ['stages', name, ...path], message })))
  }
  return problems.length > 0 ? { problems } : shaped
}

function* scheduleProblems({ schedule, inputs = {} }: Definition): Generator<Problem> {
  if (!schedule) return
  try {
    new Intl.DateTimeFormat('en', { timeZone: schedule.timeZone })
  } catch {
    const message = unknownName('time zone', schedule.timeZone!, Intl.supportedValuesOf('timeZone'))
    return yield { path: ['schedule', 'timeZone'], message }
  }
  try {
    if (schedule.cron.includes(':') || !nextTime(schedule, new Date())) throw new Error('no time ever fits it')
  } catch (error) {
    const why = (error as Error).message.replace(/^CronPattern: |\.$/g, '')
    yield { path: ['schedule', 'cron'], message: `This is no schedule such as "0 2 * * *": ${why}.` }
  }
  for (const [name, input] of Object.entries(inputs))
    if (input?.default === undefined)
      yield { path: ['inputs', name], message: 'Nobody gives a scheduled run its inputs. Give this one a default.' }
}

function* graphProblems({ stages }: Definition, name: string, { needs = [] }: StageSpec): Generator<Problem> {
  for (const [i, need] of needs.entries()) {
    const others = Object.keys(stages).filter((one) => one !== name)
    if (!Object.hasOwn(stages, need)) yield { path: ['needs', i], message: unknownName('stage', need, others) }
    else if (need === name || upstreamOf(stages, need).has(name))
      yield { path: ['needs', i], message: `"${need}" needs "${name}" in its turn, so neither could start.` }
  }
}

function* agentProblems({ agent, agents, capability, each, quorum, reviewers = [] }: StageSpec): Generator<Problem> {
  if (!agent && !agents && !capability)
    yield { path: [], message: 'Say who does it, with agent, agents or capability.' }
  if (agents && (agent || each))
    yield { path: ['agents'], message: `A stage cannot have both agents and ${agent ? 'agent' : 'each'}. Keep one.` }
  if (!each && (quorum ?? 1) > (agents?.length ?? 1))
    yield { path: ['quorum'], message: `The stage has only ${agents?.length ?? 1} to count, so lower its quorum.` }
  const seen = (agents ?? [agent]).map((one) => one?.toLowerCase())
  for (const [i, reviewer] of reviewers.entries()) {
    if (seen.includes(reviewer.toLowerCase()))
      yield {
        path: ['reviewers', i],
        message: `"${reviewer}" is in this stage already, and nobody reviews their own work.`,
      }
    seen.push(reviewer.toLowerCase())
  }
}

function* templateProblems(definition: Definition, name: string, stage: StageSpec): Generator<Problem> {
  const own = { task: stage.each ? ['item', 'index'] : [], each: [], if: [], require: ['result', 'output', 'results'] }
  for (const field of ['task', 'each', 'if', 'require'] as const) {
    if (stage[field] === undefined) continue
    try {
      const { paths } = (field === 'task' ? parseText : parseExpression)(String(stage[field]))
      const messages = paths.map((path) =>
        pathProblem(definition, name, ['inputs', 'stages', 'run', ...own[field]], path),
      )
      for (const message of new Set(messages)) if (message) yield { path: [field], message }
    } catch (error) {
      yield { path: [field], message: `This cannot be read: ${liquidProblem(error)}.` }
    }
  }
}

function pathProblem(
  { inputs = {}, stages }: Definition,
  name: string,
  roots: string[],
  path: unknown[],
): string | undefined {
  const [root, key, part] = path
  if (!roots.includes(root as string)) return unknownName('name', String(root), roots)
  if (root === 'output' && !stages[name]!.outputSchema) return 'This stage has no outputSchema. Add one, or use result.'
  if (root === 'inputs' && typeof key === 'string' && !Object.hasOwn(inputs, key))
    return unknownName('input', key, Object.keys(inputs))
  if (root !== 'stages') return undefined
  if (typeof key !== 'string') return 'Name a stage, as in stages.plan.result.'
  if (!Object.hasOwn(stages, key)) return unknownName('stage', key, Object.keys(stages))
  if (!upstreamOf(stages, name).has(key)) return `The stage "${key}" may not have finished by then. Add it to needs.`
  if (typeof part === 'string' && !OF_A_STAGE.includes(part)) return unknownName('part of a stage', part, OF_A_STAGE)
  if (part === 'output' && !stages[key]!.outputSchema)
    return `The stage "${key}" has no outputSchema. Add one, or use its result.`
  return undefined
}
