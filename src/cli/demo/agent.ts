// The program behind each of the demo's agents. It is run once for each task, with the demo's pace as its argument.
import { text } from 'node:stream/consumers'
import { setTimeout as pause } from 'node:timers/promises'
import type { StepReport } from '../../client/actions/steps.js'
import { Parley } from '../../client/parley.js'
import { ASSESSMENT, diffOf, FLAKE, GOAL, MENDED, OBJECTION, OFF_SCRIPT, PARTS, type Part } from './content.js'

const { PARLEY_AGENT, PARLEY_THREAD_ID, PARLEY_ATTEMPT } = process.env
const attempt = Number(PARLEY_ATTEMPT)
const parley = new Parley()
const work = parley.work(PARLEY_THREAD_ID!, { attempt })
const task = await text(process.stdin)

/** One tool call, and the call to a model that led to it. */
async function step({ output, status = 'SUCCEEDED', ...call }: Omit<StepReport, 'key'>): Promise<void> {
  const key = `${process.pid} ${call.title}`
  await work.step({ ...call, key, status: 'RUNNING' })
  await pause(Number(process.argv[2]) * 1000)
  await work.step({ key, output, status })
  await work.usage({ model: 'scripted', inputTokens: 9000, cachedTokens: 6000, outputTokens: 700, cost: 0.02 })
}

async function code(part: Part): Promise<void> {
  const diff = diffOf(part)
  await step({ kind: 'EDIT', title: `Write ${part.file}`, files: [part.file], input: diff })
  const fails = part === PARTS.meter && attempt === 1
  const ending = fails ? ({ status: 'FAILED', output: FLAKE } as const) : { output: 'All 48 tests pass.' }
  await step({ kind: 'EXECUTE', title: 'Run the tests', input: 'npm test', ...ending })
  if (fails) return work.fail(FLAKE)
  const base64 = Buffer.from(diff).toString('base64')
  await work.complete(part.result, { attachments: [{ name: 'changes.diff', contentType: 'text/x-diff', base64 }] })
}

async function review(part: Part): Promise<void> {
  await step({ kind: 'READ', title: `Read ${part.file}`, files: [part.file] })
  await (part === PARTS.limiter && !task.includes(MENDED.result) ? work.sendBack(OBJECTION) : work.accept())
}

async function perform(): Promise<void> {
  const part = Object.values(PARTS).find((one) => task.includes(one.task))
  if (part && PARLEY_AGENT === 'Reviewer') return review(part)
  if (part) return code(task.includes(OBJECTION) ? MENDED : part)
  if (PARLEY_AGENT === 'Announcer') return work.complete(task)
  if (task.includes(ASSESSMENT)) return work.complete(JSON.stringify({ agreed: true }))
  if (!task.includes(GOAL)) return work.complete(OFF_SCRIPT)
  await step({ kind: 'SEARCH', title: 'Look through the API', input: 'grep -r "app.use" src' })
  const plan = JSON.stringify(Object.values(PARTS).map((one) => one.task))
  await work.complete(task.includes('Split this') ? plan : ASSESSMENT)
}

await perform()
parley.close()
