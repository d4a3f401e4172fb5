// The shape of a workflow, as a team's file has it and as the server stores it.
import { z } from 'zod'
import { MAX_ITEMS, MAX_RETRIES, MAX_REVIEWERS } from './bounds.js'

const NAME = /^[A-Za-z][\w-]{0,63}$/

/** For a workflow, stage or input, all of which templates and commands have to be able to name. */
export const PlainName = z.string().regex(NAME, 'must begin with a letter, and have only letters, digits, _ and -')

const ActorName = z.string().trim().min(1).max(200)
const seconds = z.number().positive().max(315_360_000)

const Budget = z.strictObject({
  cost: z.number().positive().max(1e9).optional().describe('US dollars.'),
  tokens: z.number().positive().max(1e15).optional().describe('Input and output together.'),
  steps: z.int().positive().max(1e9).optional().describe('Tool calls.'),
  threads: z.int().positive().max(1e9).optional().describe('Tasks and conversations.'),
})

export const StageSpec = z.strictObject({
  needs: z.array(PlainName).optional().describe('The stages that must have succeeded, or been skipped, first.'),
  agent: ActorName.optional().describe('Who does it.'),
  agents: z.array(ActorName).min(1).max(MAX_ITEMS).optional().describe('Several who each do it.'),
  capability: ActorName.optional().describe('What whoever does it must be able to do.'),
  each: z.string().optional().describe('A list, such as stages.plan.output. Each item gets a task.'),
  quorum: z.int().min(1).optional().describe('How many tasks must complete. All unless told.'),
  if: z.union([z.string(), z.boolean()]).optional().describe('A condition without which the stage is skipped.'),
  approval: z.boolean().optional().describe('Whether a person must approve before it starts.'),
  task: z.string().min(1).describe('The task, as a Liquid template.'),
  outputSchema: z.record(z.string(), z.unknown()).optional().describe('A JSON Schema that each result must fit.'),
  require: z.string().optional().describe('A condition on its output or result, without which the stage fails.'),
  retries: z.int().min(0).max(MAX_RETRIES).optional().describe('How many more attempts follow one that fails.'),
  reviewers: z.array(ActorName).max(MAX_REVIEWERS).optional().describe('Who must accept each result, in order.'),
  maxRounds: z.int().min(0).max(MAX_RETRIES).optional().describe('How often work is sent back before people decide.'),
  budget: Budget.optional().describe('Limits on each of its tasks.'),
  timeoutSeconds: seconds.optional().describe('How long each task may take.'),
  idleTimeoutSeconds: seconds.optional().describe("How long each task's agent may be idle."),
  graceSeconds: z.number().min(0).max(315_360_000).optional().describe('How long the rest may go on after the quorum.'),
})

const Input = z.strictObject({
  description: z.string().optional(),
  default: z.union([z.string(), z.number(), z.boolean()]).optional().describe('Without one, the input is required.'),
})

export const Definition = z.strictObject({
  description: z.string().optional(),
  inputs: z.record(PlainName, Input.nullable()).optional().describe('What a run is given when it starts.'),
  budget: Budget.optional().describe('Limits on each run.'),
  schedule: z
    .strictObject({
      cron: z.string().describe('Minute, hour, day of the month, month and day of the week.'),
      timeZone: z.string().optional().describe('Such as Europe/Berlin. UTC unless told.'),
    })
    .optional()
    .describe('When runs start by themselves.'),
  stages: z.record(PlainName, StageSpec),
})

export type StageSpec = z.infer<typeof StageSpec>
export type Definition = z.infer<typeof Definition>
export type InputValues = Record<string, string | number | boolean>

/** The stages that a stage needs, and those that they need. */
export function upstreamOf(stages: Record<string, Pick<StageSpec, 'needs'>>, name: string): Set<string> {
  const needsOf = (one: string): string[] => (Object.hasOwn(stages, one) ? (stages[one]!.needs ?? []) : [])
  const found = new Set(needsOf(name))
  for (const one of found) for (const need of needsOf(one)) found.add(need)
  return found
}
