// A workflow runs as ordinary stages, all of which are stored at its start, each with its part of the definition.
import { invalid, quote, Refusal } from '../../../base/errors.js'
import { randomMark } from '../../../base/ids.js'
import {
  upstreamOf,
  type Definition,
  type InputValues,
  type StageSpec,
} from '../../../protocol/workflows/definition.js'
import { unknownName } from '../../../protocol/workflows/problems.js'
import { LIVE } from '../../../store/imported.js'
import type { Actor, Run, Stage } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { grantsOf } from '../../identity/grants.js'
import { requireWriter } from '../../identity/roles.js'
import type { Schemas } from '../../identity/schema-checker.js'
import { MEASURES, type BudgetLimits } from '../../input/budget.js'
import { checkJson, type Maybe } from '../../input/checks.js'
import { Denial } from '../../operations/denials.js'
import { Once, type Keyed } from '../../operations/idempotency.js'
import { operation } from '../../operations/operation.js'
import { requireRoom } from '../budgets/pauses.js'
import { authorize } from '../tasks/delegate.js'
import { advance, hasPassed } from '../tasks/stage-progress.js'
import { routesOf } from '../tasks/stage-tasks.js'
import { newStage } from '../tasks/stages.js'
import { specOf } from '../templates/scope.js'
import { requireActive } from '../threads/activate.js'
import { controlsRun, lookUpOwnRun, place, takeUpOuter, type Placement, type PlacementInput } from '../threads/runs.js'
import { budgetOf, putBudget } from '../threads/scopes.js'
import { checkWorkflow, definitionOf, lookUpWorkflow, refuseProblems } from './definitions.js'
import { inputValues } from './inputs.js'

/** Stores stages in an order in which each comes after those that it needs. `known` has those that are there already. */
function addStages(
  tx: Tx,
  owner: Actor,
  placement: Placement,
  specs: Record<string, StageSpec>,
  known = new Map<string, Stage>(),
): Stage[] {
  const added: Stage[] = []
  function stageNamed(name: string): Stage {
    if (known.has(name)) return known.get(name)!
    const spec = specs[name]!
    const taskCount = spec.each ? 0 : (spec.agents?.length ?? 1)
    const stage = newStage(tx, owner, placement, {
      needs: JSON.stringify([...new Set(spec.needs)].map((need) => stageNamed(need).id)),
      name,
      spec: JSON.stringify(spec),
      taskCount,
      quorum: Math.min(spec.quorum ?? taskCount, taskCount),
      graceSeconds: spec.graceSeconds ?? null,
      needsApproval: spec.approval || null,
    })
    known.set(name, stage)
    added.push(stage)
    return stage
  }
  Object.keys(specs).forEach(stageNamed)
  return added
}

/** The workspace's limits hold too, so the run gets the lower of each. */
async function limitRun(tx: Tx, run: Run, limits: BudgetLimits): Promise<void> {
  const before = budgetOf(run)
  const lower = MEASURES.map(
    (one) => [one, Math.min(limits[one] ?? Infinity, before?.limits[one] ?? Infinity)] as const,
  )
  const tighter = Object.fromEntries(lower.filter(([, limit]) => limit < Infinity))
  if (Object.keys(tighter).length > 0) await putBudget(tx, run, tighter, null)
}

export async function begin(
  tx: Tx,
  owner: Actor,
  placement: Placement,
  { name, definition, inputs }: { name: string; definition: Definition; inputs: InputValues },
): Promise<Run> {
  const run = await tx.runs.require(placement.runId)
  if (run.workflow !== null)
    throw new Refusal(
      'CONFLICT',
      `The run ${quote(run.key)} has the workflow ${quote(run.workflow)} already. Give this one another run.`,
    )
  tx.runs.update(run, { workflow: name, inputs: JSON.stringify(inputs) })
  if (definition.budget) await limitRun(tx, run, definition.budget)
  for (const stage of addStages(tx, owner, placement, definition.stages)) await advance(tx, stage, owner.id)
  return run
}

/** A name that is mistyped in the last stage is refused now, and not in the middle of the night. */
async function requireAgents(
  tx: Tx,
  owner: Actor,
  placement: Placement,
  name: string,
  specs: Record<string, StageSpec>,
): Promise<void> {
  for (const [stage, spec] of Object.entries(specs)) {
    try {
      for (const route of routesOf(spec)) await authorize(tx, owner, placement, route)
    } catch (error) {
      if (!(error instanceof Refusal) || error instanceof Denial) throw error
      throw refuseProblems(name, [{ path: ['stages', stage], message: error.message }])
    }
  }
}

export interface StartWorkflowInput extends PlacementInput, Keyed {
  name: string
  definition?: unknown
  inputs?: unknown
}

export const startWorkflow = operation<StartWorkflowInput, Run, Schemas>('startWorkflow', async (input, call) => {
  const given = input.definition == null ? undefined : await checkWorkflow(call, input.name, input.definition)
  checkJson(call.limits, 'inputs', input.inputs)
  const once = new Once(call, 'startWorkflow', input)
  return {
    whenDenied: takeUpOuter(call, input),
    run: (tx, me) =>
      once.one(tx, tx.runs, async () => {
        requireWriter(me)
        const saved = given ? undefined : await lookUpWorkflow(tx, input.name)
        const [name, definition] = saved ? [saved.name, definitionOf(saved)] : [input.name, given!]
        const inputs = inputValues(definition, input.inputs)
        const placement = await place(tx, me, input, undefined, `${name}-${randomMark()}`)
        if (definition.budget && !controlsRun(tx, me, await tx.runs.require(placement.runId)))
          throw new Denial(
            'This workflow has a budget for its run, which is not yours to limit. Start it in a run of its own.',
          )
        await requireAgents(tx, me, placement, name, definition.stages)
        await requireRoom(tx, me, placement, 0)
        return begin(tx, me, placement, { name, definition, inputs })
      }),
  }
})

/** Runs again the stages that did not succeed, and with `from` also that one and all that come after it. */
export const rerunWorkflow = operation<{ run: string; from?: Maybe<string> } & Keyed, Run>(
  'rerunWorkflow',
  (input, call) => {
    const once = new Once(call, 'rerunWorkflow', input)
    return {
      // The stages are read from the database, which must therefore be up to date.
      alone: true,
      run: (tx, me) =>
        once.one(tx, tx.runs, async () => {
          const run = await lookUpOwnRun(tx, me, input.run, 'run again')
          const where = { runId: run.id, spec: { not: null }, replacedById: null, ...LIVE }
          const stages = await tx.stages.find({ where, orderBy: { id: 'asc' } })
          const [first] = stages
          if (!first) throw invalid(`The run ${quote(run.key)} has no workflow. Delegate its work again instead.`)
          const specs = Object.fromEntries(stages.map((stage) => [stage.name, specOf(stage)!]))
          const old = chooseStages(stages, specs, input.from)
          const outer = first.outerThreadId ? await tx.threads.require(first.outerThreadId) : undefined
          if (outer) requireActive(outer)
          const placement = { runId: run.id, outer, grants: grantsOf(first) }
          const starter = await tx.actors.require(first.ownerId)
          const owner = starter.retiredAt ? me : starter
          const again = Object.fromEntries([...old.keys()].map((name) => [name, specs[name]!]))
          await requireAgents(tx, owner, placement, run.workflow!, again)
          await requireRoom(tx, me, placement, 0)

          const kept = new Map(stages.filter(({ name }) => !old.has(name)).map((stage) => [stage.name, stage]))
          const added = addStages(tx, owner, placement, again, kept)
          for (const stage of added) {
            const { before, afresh } = old.get(stage.name)!
            tx.stages.update(before, { replacedById: stage.id })
            // A stage that had all its results and failed all the same needs new ones.
            const unfinished = before.taskCount === 0 || before.completedCount < before.quorum
            const source = before.startedAt || before.completedCount > 0 ? before.id : before.keepsFromId
            if (!afresh && unfinished) tx.stages.update(stage, { keepsFromId: source })
          }
          for (const stage of added) await advance(tx, stage, me.id)
          return run
        }),
    }
  },
)

function chooseStages(
  stages: Stage[],
  specs: Record<string, StageSpec>,
  from: Maybe<string>,
): Map<string, { before: Stage; afresh: boolean }> {
  if (from != null && !Object.hasOwn(specs, from)) throw invalid(unknownName('stage', from, Object.keys(specs)))
  const chosen = new Map<string, { before: Stage; afresh: boolean }>()
  for (const before of stages) {
    const afresh = from != null && (before.name === from || upstreamOf(specs, before.name).has(from))
    if (!afresh && (hasPassed(before) || !before.finishedAt)) continue
    if (!before.finishedAt)
      throw new Refusal(
        'CONFLICT',
        `The stage ${quote(before.name)} has not finished. Wait for it, or abort the run first.`,
      )
    chosen.set(before.name, { before, afresh })
  }
  if (chosen.size > 0) return chosen
  throw new Refusal(
    'CONFLICT',
    'No stage of this run has failed. To do some again all the same, name the first of them.',
  )
}
