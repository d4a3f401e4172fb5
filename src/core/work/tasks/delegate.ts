import { addSeconds } from '../../../base/clock.js'
import { invalid } from '../../../base/errors.js'
import { MAX_RETRIES, MAX_REVIEWERS } from '../../../protocol/workflows/bounds.js'
import type { Actor, Thread } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { actorNamed, findActor, findAddressee } from '../../identity/directory.js'
import { grantsWithin, requireGrant, requireGrantToInvite, type Bounds } from '../../identity/grants.js'
import { requireWriter } from '../../identity/roles.js'
import type { Schemas } from '../../identity/schema-checker.js'
import { settingsOf } from '../../identity/settings.js'
import { checkBudget, type BudgetInput, type BudgetLimits } from '../../input/budget.js'
import {
  checkDuration,
  checkJson,
  checkLines,
  checkList,
  checkName,
  checkNames,
  checkRange,
  MAX_COUNT,
  type Maybe,
} from '../../input/checks.js'
import type { Limits } from '../../input/limits.js'
import { keyOf } from '../../input/text.js'
import type { Call } from '../../operations/call.js'
import { Once, type Keyed } from '../../operations/idempotency.js'
import { operation, type WriteCall } from '../../operations/operation.js'
import { rulesText, type Rules } from '../attempts/rules.js'
import { requireRoom } from '../budgets/pauses.js'
import { addLoad } from '../threads/load.js'
import { openThread } from '../threads/open.js'
import { checkBody, post, type Body, type BodyInput } from '../threads/post.js'
import { place, takeUpOuter, type Placement, type PlacementInput } from '../threads/runs.js'
import { budgetText } from '../threads/scopes.js'
import { checkPath } from './files.js'
import { checkRoute, isUnavailable, pickChild, routeKeyOf, wakeHolders, type Route } from './routing.js'

export interface TaskInput extends BodyInput {
  child?: Maybe<string>
  capability?: Maybe<string>
  arguments?: unknown
  files?: Maybe<readonly string[]>
  topics?: Maybe<readonly string[]>
  maxQuestions?: Maybe<number>
  idleTimeoutSeconds?: Maybe<number>
  timeoutSeconds?: Maybe<number>
  budget?: Maybe<BudgetInput>
  retries?: Maybe<number>
  reviewers?: Maybe<readonly string[]>
  maxRounds?: Maybe<number>
  outputSchema?: unknown
}

/** A task that has passed every check which needs no lock. It is plain data, so a pending stage can store it. */
export interface Task extends Pick<TaskInput, 'maxQuestions' | 'idleTimeoutSeconds' | 'timeoutSeconds'> {
  route: Route
  body: Body
  budget?: BudgetLimits | null
  rules?: Omit<Rules, 'reviewerIds'>
  columns: Partial<Pick<Thread, 'arguments' | 'files' | 'topics' | 'outputSchema' | 'reviewOfId'>>
}

/** The text to store. */
export async function checkOutputSchema(call: Call & Schemas, field: string, value: unknown): Promise<string | null> {
  const schema = checkJson(call.limits, field, value)
  const problem = schema && (await call.schemas.check(call.caller, { schema }))
  if (problem) throw invalid(`${field} is not a usable JSON Schema: ${problem}. Correct or simplify it.`)
  return schema
}

function checkReviewers(limits: Limits, input: Maybe<readonly string[]>): string[] | undefined {
  const names = checkNames(limits, 'reviewers', input)
  if (names.length > MAX_REVIEWERS) throw invalid(`A task can have ${MAX_REVIEWERS} reviewers, not ${names.length}.`)
  if (new Set(names.map(keyOf)).size < names.length) throw invalid('A reviewer is listed twice. List each once.')
  return names.length > 0 ? names : undefined
}

export async function checkTask(call: Call & Schemas, input: TaskInput): Promise<Task> {
  const { limits } = call
  const { child = null, maxQuestions, idleTimeoutSeconds, timeoutSeconds } = input
  const capability = input.capability == null ? null : checkName('capability', input.capability)
  if (child === null && capability === null) throw invalid('A task must name a child, a capability, or both.')
  const body = checkBody(limits, input)
  const args = checkJson(limits, 'arguments', input.arguments, limits.maxContentBytes)
  const files = checkLines(limits, 'files', input.files)
  files.forEach(checkPath)
  checkRange('maxQuestions', maxQuestions, 0, MAX_COUNT)
  checkDuration('idleTimeoutSeconds', idleTimeoutSeconds)
  checkDuration('timeoutSeconds', timeoutSeconds)
  checkRange('retries', input.retries, 0, MAX_RETRIES)
  checkRange('maxRounds', input.maxRounds, 0, MAX_RETRIES)
  const reviewers = checkReviewers(limits, input.reviewers)
  const columns = {
    outputSchema: await checkOutputSchema(call, 'outputSchema', input.outputSchema),
    arguments: args,
    files: JSON.stringify(files),
    topics: JSON.stringify(checkNames(limits, 'topics', input.topics)),
  }
  return {
    route: { ...(await checkRoute(call, child, capability, args)), reviewers },
    rules: { retries: input.retries ?? undefined, maxRounds: input.maxRounds ?? undefined },
    body,
    columns,
    budget: checkBudget('budget', input.budget),
    maxQuestions,
    idleTimeoutSeconds,
    timeoutSeconds,
  }
}

/** Who gets a task, if the delegator may ask for it here. It changes nothing. */
export async function authorize(tx: Tx, delegator: Actor, bounds: Bounds, route: Route): Promise<Actor> {
  const grants = await grantsWithin(tx, delegator, bounds)
  requireGrant(grants, route.capability)
  for (const name of route.reviewers ?? []) {
    const reviewer = await findAddressee(tx, name)
    if (reviewer.id !== delegator.id) await requireGrantToInvite(tx, grants, reviewer)
  }
  return pickChild(tx, delegator, route)
}

/** The one way in which work starts: a thread and its DELEGATION together. */
export async function delegate(
  tx: Tx,
  parent: Actor,
  child: Actor,
  task: Task,
  placement: Placement,
  stageId: string | null,
): Promise<Thread> {
  const settings = settingsOf(tx.workspace)
  const { capability } = task.route
  const deadlineAt = addSeconds(tx.now, task.timeoutSeconds ?? settings.timeoutSeconds)
  const reviewers = task.route.reviewers && (await Promise.all(task.route.reviewers.map((one) => findActor(tx, one))))
  const thread = await openThread(tx, parent, [child], placement, task.body, {
    ...task.columns,
    rules: rulesText({ ...task.rules, reviewerIds: reviewers?.map(({ id }) => id) }),
    stageId,
    childId: child.id,
    waitingOnId: child.id,
    capability,
    routeKey: task.route.child === null ? routeKeyOf(tx, keyOf(capability!)) : null,
    maxQuestions: task.maxQuestions ?? settings.maxQuestions,
    idleTimeoutSeconds: task.idleTimeoutSeconds ?? settings.idleTimeoutSeconds,
    budget: budgetText(task.budget, parent.id),
    deadlineAt,
    dueAt: deadlineAt,
  })
  addLoad(tx, child, 1)
  await post(tx, thread, parent, task.body, { type: 'DELEGATION', toId: child.id, reason: 'DELEGATION' })
  if (thread.routeKey && (await isUnavailable(tx, child, tx.now))) await wakeHolders(tx, keyOf(capability!))
  return thread
}

type CreateThreadInput = { task: TaskInput } & PlacementInput & Keyed

export const createThread = operation<CreateThreadInput, Thread, Schemas>('createThread', async (input, call) => {
  const task = await checkTask(call, input.task)
  const once = new Once(call, 'createThread', input)
  return {
    about: (thread) => ({ thread: thread?.id, type: 'DELEGATION' }),
    whenDenied: takeUpOuter(call, input),
    prefetch: (tx) => Promise.all([once.prefetch(tx), task.route.child && actorNamed(tx, task.route.child)]),
    run: (tx, me) =>
      once.one(tx, tx.threads, async () => {
        requireWriter(me)
        const placement = await place(tx, me, input)
        const child = await authorize(tx, me, placement, task.route)
        await requireRoom(tx, me, placement, 1)
        return delegate(tx, me, child, task, placement, null)
      }),
  }
})

/** Each is stored or refused by itself. They reach the writer together, and so share a commit. */
export function createThreads(
  call: WriteCall & Schemas,
  { threads }: { threads: readonly CreateThreadInput[] },
): Promise<PromiseSettledResult<Thread>[]> {
  return Promise.allSettled(checkList(call.limits, 'threads', threads).map((input) => createThread(call, input)))
}
