// The workflows that a workspace has saved.
import { invalid, quote, Refusal } from '../../../base/errors.js'
import { hashedId } from '../../../base/ids.js'
import { checkDefinition } from '../../../protocol/workflows/check.js'
import { PlainName, type Definition } from '../../../protocol/workflows/definition.js'
import { unknownName, type Problem } from '../../../protocol/workflows/problems.js'
import { nextTime } from '../../../protocol/workflows/schedule.js'
import type { Actor, Workflow } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { confirmBeyondGrants } from '../../identity/grants.js'
import { isOperator } from '../../identity/roles.js'
import type { Schemas } from '../../identity/schema-checker.js'
import { checkJson } from '../../input/checks.js'
import { keyOf } from '../../input/text.js'
import type { Call } from '../../operations/call.js'
import { Denial } from '../../operations/denials.js'
import { operation } from '../../operations/operation.js'

const MAX_WORKFLOWS = 200

export function workflowIdOf(workspaceId: string, name: string): string {
  return hashedId('wfl', `${workspaceId} ${keyOf(name)}`)
}

export function definitionOf({ definition }: Pick<Workflow, 'definition'>): Definition {
  return JSON.parse(definition) as Definition
}

/** `problems` lets a client point at the lines of its file. */
export function refuseProblems(name: string, problems: Problem[]): Refusal {
  const shown = problems.slice(0, 20)
  const list = shown.map(({ path, message }) => `${path.length > 0 ? `${path.join('.')}: ` : ''}${message}`).join(' ')
  return new Refusal('INVALID_INPUT', `The workflow ${quote(name)} cannot be used. ${list}`, { problems: shown })
}

export async function checkWorkflow(call: Call & Schemas, name: string, value: unknown): Promise<Definition> {
  if (!PlainName.safeParse(name).success)
    throw invalid(
      `${quote(name)} is no name for a workflow. Begin with a letter, and use only letters, digits, _ and -.`,
    )
  checkJson(call.limits, 'definition', value)
  const checked = checkDefinition(value)
  if ('problems' in checked) throw refuseProblems(name, checked.problems)
  for (const [stage, { outputSchema }] of Object.entries(checked.value.stages)) {
    const problem = outputSchema && (await call.schemas.check(call.caller, { schema: JSON.stringify(outputSchema) }))
    if (problem)
      throw refuseProblems(name, [
        { path: ['stages', stage, 'outputSchema'], message: `This is not a usable JSON Schema: ${problem}.` },
      ])
  }
  return checked.value
}

function savedIn(tx: Tx): Promise<Pick<Workflow, 'name'>[]> {
  return tx.find('Workflow', { where: { workspaceId: tx.workspaceId }, select: { name: true } })
}

export async function lookUpWorkflow(tx: Tx, name: string): Promise<Workflow> {
  const workflow = await tx.workflows.get(workflowIdOf(tx.workspaceId, name))
  if (workflow) return workflow
  throw new Refusal(
    'NOT_FOUND',
    unknownName(
      'workflow',
      name,
      (await savedIn(tx)).map((one) => one.name),
    ),
  )
}

function requireOperator(me: Actor): void {
  if (!isOperator(me)) throw new Denial('Only an operator may save or delete a workflow. Ask one.')
}

/** Runs that have started keep the definition that they started with. */
export const saveWorkflow = operation<{ name: string; definition: unknown }, Workflow, Schemas>(
  'saveWorkflow',
  async ({ name, definition: given }, call) => {
    const definition = await checkWorkflow(call, name, given)
    const { schedule } = definition
    return {
      // The others are counted in the database, which must therefore be up to date.
      alone: true,
      async run(tx, me) {
        requireOperator(me)
        const id = workflowIdOf(tx.workspaceId, name)
        const before = await tx.workflows.get(id)
        // A time that was missed is still made up after the same schedule has been saved again.
        const sameSchedule = before && JSON.stringify(definitionOf(before).schedule) === JSON.stringify(schedule)
        const dueAt = sameSchedule ? before.dueAt : schedule ? nextTime(schedule, tx.now) : null
        const text = JSON.stringify(definition)
        if (text !== before?.definition) await confirmBeyondGrants(tx, `save the workflow ${quote(name)}`)
        const columns = { name, ownerId: me.id, dueAt, updatedAt: tx.now, definition: text }
        if (before) {
          tx.workflows.update(before, columns)
          return before
        }
        if ((await savedIn(tx)).length >= MAX_WORKFLOWS)
          throw new Refusal('TOO_LARGE', `A workspace can have ${MAX_WORKFLOWS} workflows. Delete one first.`)
        return tx.workflows.insert({ id, workspaceId: tx.workspaceId, lastRunId: null, ...columns })
      },
    }
  },
)

export const deleteWorkflow = operation<{ name: string }, string>('deleteWorkflow', ({ name }) => ({
  async run(tx, me) {
    requireOperator(me)
    const workflow = await tx.workflows.get(workflowIdOf(tx.workspaceId, name))
    if (workflow) tx.workflows.remove(workflow)
    return name
  },
}))
