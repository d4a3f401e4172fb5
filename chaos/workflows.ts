// Runs of one workflow, which spend more than their budget, and a person who raises it each time that they pause.
import { setTimeout as pause } from 'node:timers/promises'
import type { Data, Refused } from '../bench/api.js'
import { allPages, PAGE_INFO, type Client } from './clients.js'
import { SPENDERS, type BudgetReading, type RunHistory, type StoredRun } from './run-history.js'

const LOOK_MS = 300
const REPORTS = 6

const task = (stage: string, work: string): string => `{{ inputs.title }}-${stage} ${work}`
const DEFINITION = {
  inputs: { title: {} },
  budget: { tokens: 5 },
  stages: {
    plan: { agent: 'Lead', task: task('plan', 'plain 50') },
    build: {
      needs: ['plan'],
      each: `(1..${SPENDERS})`,
      agent: 'Helper',
      task: task('build{{ item }}', `spend ${REPORTS} {{ stages.plan.result }}`),
    },
    extra: { needs: ['plan'], if: 'false', agent: 'Lead', task: task('extra', 'plain 0') },
    sum: { needs: ['build', 'extra'], agent: 'Lead', task: task('sum', 'plain 50 {{ stages.build.result }}') },
  },
}

const STATE = 'query ($key: String!) { run(key: $key) { outcome pause { ask { id } } } }'
const SPENDING = `query ($key: String!) { run(key: $key) { budget { tokens } budgetUsed { tokens }
  stages { nodes { name threads { nodes { status attempts { outcome } } } } } } }`
const STAGES = `query ($after: String) { stages(first: 500, after: $after) { ${PAGE_INFO} nodes { run { key } } } }`
const RUN = `query ($key: String!) { run(key: $key) { key inputs outcome usage { inputTokens }
  stages { nodes { name status threads { nodes { result usage { inputTokens } messages(first: 1) { nodes { content } } } } } } } }`

export async function startWorkflows(parent: Client, admin: Client) {
  await admin.change('saveWorkflow', { name: 'feature', definition: DEFINITION })
  const expected: string[] = []
  const readings = new Map<string, BudgetReading[]>()
  let started = 0

  async function readBudget(key: string): Promise<void> {
    const { budget, budgetUsed, stages } = (await admin.ask(SPENDING, { key })).run
    const tasks: Data[] = stages.nodes.find(({ name }: Data) => name === 'build').threads.nodes
    // A worker that has yet to hear of its loss is told of a pause only while the task is open.
    const inFlight = tasks
      .flatMap(({ status, attempts }) => attempts.map(({ outcome }: Data) => outcome === 'LOST' && status !== 'ACTIVE'))
      .reduce((total, unaware) => total + (unaware ? REPORTS : 1), 0)
    readings.set(key, [...(readings.get(key) ?? []), { limit: budget.tokens, used: budgetUsed.tokens, inFlight }])
  }

  /** The question is withdrawn if the run's last result comes in meanwhile. */
  async function approve(askId: string): Promise<void> {
    try {
      await admin.change('answer', { askId, answer: 'Go on', decision: 'APPROVED', idempotencyKey: askId })
    } catch (error) {
      if (((error as Error).cause as Refused).code !== 'CONFLICT') throw error
    }
  }

  return {
    /** Takes one run to its end. */
    async run(): Promise<void> {
      const title = `w${++started}`
      const input = { name: 'feature', inputs: { title }, idempotencyKey: title }
      const { key } = (await parent.change('startWorkflow', input, 'run { key }')).run
      expected.push(title)
      for (let run: Data = {}; !run.outcome; run = (await admin.ask(STATE, { key })).run) {
        // A handler that ignores the pause has this long to show it.
        await pause(LOOK_MS)
        const askId = run.pause?.ask?.id
        if (!askId) continue
        await readBudget(key)
        await approve(askId)
      }
      await readBudget(key)
    },

    /** Every run that has stages, whether or not it was acknowledged. */
    async read(): Promise<RunHistory> {
      const all = await allPages(async (after) => (await admin.ask(STAGES, { after })).stages)
      const runs: StoredRun[] = []
      for (const key of new Set<string>(all.map(({ run }) => run.key))) {
        const { inputs, outcome, usage, stages } = (await admin.ask(RUN, { key })).run
        runs.push({
          key,
          title: inputs.title,
          outcome,
          tokens: usage.inputTokens,
          readings: readings.get(key) ?? [],
          stages: stages.nodes.map(({ name, status, threads }: Data) => ({
            name,
            status,
            tasks: threads.nodes.map(({ result, usage, messages }: Data) => ({
              content: messages.nodes[0].content,
              result,
              tokens: usage.inputTokens,
            })),
          })),
        })
      }
      return { expected, runs }
    },
  }
}
