// How people, and agents that have delegated, set budgets, and pause, resume and abort work.
import { invalid, Refusal } from '../../../base/errors.js'
import { limitsText } from '../../../protocol/budget.js'
import type { Actor, Run } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { lookUpThread, tasksInHand } from '../../identity/lookup.js'
import { requireWriter } from '../../identity/roles.js'
import { settingsOf } from '../../identity/settings.js'
import { checkBudget, MEASURES, mergeBudget, type BudgetInput } from '../../input/budget.js'
import { checkLines, type Maybe } from '../../input/checks.js'
import { operation, type Write } from '../../operations/operation.js'
import { requirePerson } from '../../operations/people-only.js'
import { shortfallOf } from '../budgets/measure.js'
import { dropIdlePause, enforceBudgets, reviewBudget, setPause } from '../budgets/pauses.js'
import { announce } from '../tasks/steer.js'
import { activate } from '../threads/activate.js'
import { lookUpOwnRun } from '../threads/runs.js'
import {
  budgetOf,
  isRun,
  nameOfScope,
  pauseOf,
  putBudget,
  runIdOfScope,
  scopesOf,
  seesScope,
  type Scope,
} from '../threads/scopes.js'
import { requireParent } from '../threads/senders.js'
import { abortWork } from './effects.js'

export interface ScopeInput {
  threadId?: Maybe<string>
  run?: Maybe<string>
}

async function lookUpScope(tx: Tx, me: Actor, { threadId, run: key }: ScopeInput, verb: string): Promise<Scope> {
  if (threadId != null) {
    const thread = await activate(tx, await lookUpThread(tx, me, threadId))
    requireWriter(me)
    requireParent(thread, me, `${verb} it`)
    return thread
  }
  return lookUpOwnRun(tx, me, key!, verb)
}

function onScope(input: ScopeInput, verb: string, act: (tx: Tx, me: Actor, scope: Scope) => Promise<void>): Write<Run> {
  if ((input.threadId == null) === (input.run == null)) throw invalid('Give either threadId or run.')
  return {
    about: () => ({ thread: input.threadId ?? undefined }),
    async run(tx, me) {
      const scope = await lookUpScope(tx, me, input, verb)
      await act(tx, me, scope)
      return tx.runs.require(runIdOfScope(scope))
    },
  }
}

/** An agent may lift only what it has itself put on others. */
async function requireMayLift(tx: Tx, me: Actor, scope: Scope, setById: string | null, act: string): Promise<void> {
  if (me.kind === 'AGENT' && setById === me.id) {
    const above = await Promise.all((await tasksInHand(tx, me.id)).map((task) => scopesOf(tx, task)))
    if (!above.flat().includes(scope)) return
  }
  requirePerson(tx, act)
}

interface SetBudgetInput extends ScopeInput {
  budget: BudgetInput
  basedOn?: Maybe<BudgetInput>
}

export const setBudget = operation<SetBudgetInput, Run>('setBudget', (input) => {
  const wanted = checkBudget('budget', input.budget)
  return {
    // Threads are counted in the database, which must therefore be up to date.
    alone: true,
    ...onScope(input, 'set a budget for', async (tx, me, scope) => {
      const before = budgetOf(scope)
      const limits = mergeBudget(before?.limits, input.basedOn, wanted)
      if (MEASURES.every((one) => limits?.[one] === before?.limits[one])) return
      if (before && MEASURES.some((one) => (limits?.[one] ?? Infinity) > (before.limits[one] ?? Infinity))) {
        const act = `raise the budget of ${nameOfScope(scope)} from ${limitsText(before.limits)} to ${limitsText(limits)}`
        await requireMayLift(tx, me, scope, before.setById, act)
      }
      // An agent that tightens somebody else's budget does not make it its own.
      const setById = before && me.kind === 'AGENT' ? before.setById : me.id
      await putBudget(tx, scope, limits, setById)
      if (!isRun(scope)) await announce(tx, scope, me, 'BUDGET_SET', `set the budget to ${limitsText(limits)}`)
      await reviewBudget(tx, scope, me, me.id)
      if (isRun(scope)) await dropIdlePause(tx, scope.id)
    }),
  }
})

export const pause = operation<ScopeInput, Run>('pause', (input) =>
  onScope(input, 'pause', async (tx, me, scope) => {
    const before = pauseOf(scope)
    // A person's pause takes the place of any other, so that nothing but a person ends it.
    if (before && (tx.sender !== 'PERSON' || before.byId === me.id)) return
    const explanation = `${me.name} paused ${nameOfScope(scope)}. It goes on when it is resumed.`
    await setPause(tx, scope, { reason: 'REQUESTED', explanation, byId: me.id })
  }),
)

export const resume = operation<ScopeInput, Run>('resume', (input) =>
  onScope(input, 'resume', async (tx, me, scope) => {
    const own = pauseOf(scope)
    if (!own) {
      const above = isRun(scope) ? undefined : (await scopesOf(tx, scope)).find((one) => one.pause)
      if (!above) return
      const name = (await seesScope(tx, me, above)) ? nameOfScope(above) : 'the work that this is a part of'
      throw new Refusal('CONFLICT', `The pause is on ${name}. Resume that instead.`)
    }
    const shortfall = own.reason === 'BUDGET' && shortfallOf(scope, settingsOf(tx.workspace))
    await requireMayLift(tx, me, scope, own.byId, `resume ${nameOfScope(scope)}`)
    if (shortfall) throw new Refusal('CONFLICT', `${shortfall.explanation} Raise the budget, and the work goes on.`)
    await setPause(tx, scope, null, me.id)
    await enforceBudgets(tx, [scope], me)
  }),
)

export const abortRun = operation<{ run: string; reason?: Maybe<string> }, Run>('abortRun', (input, { limits }) => {
  checkLines(limits, 'reason', [input.reason ?? ''])
  return onScope(input, 'abort', (tx, me, { id }) =>
    abortWork(tx, id, me.id, input.reason || `${me.name} aborted the run.`),
  )
})
