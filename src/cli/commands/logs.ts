import type { Command } from 'commander'
import { found } from '../../client/base/errors.js'
import * as api from '../generated/operations.js'
import { examples } from '../session/flags.js'
import { noteMore, paged, type PageFlags } from '../session/lists.js'
import { act, type Session } from '../session/session.js'
import { rounds } from '../session/waiting.js'
import { usage } from '../terminal/exit.js'
import type { Io } from '../terminal/io.js'
import { StepPrinter } from '../terminal/steps.js'

type Step = api.LoggedStepFragment

export function addLogs(program: Command, io: Io): void {
  const command = program
    .command('logs')
    .description("print a thread's latest steps, and its program's standard error")
    .argument('[thread]', "the thread's id (default: PARLEY_THREAD_ID)")
    .option('-f, --follow', 'go on until the thread closes; with --json, a line for each change')
    .addHelpText('after', examples('parley logs thr_… --follow', "parley logs thr_… --all --json | jq -r '.[].title'"))
  act(paged(command), io, async (session, flags: PageFlags & { follow?: boolean }, given: string | undefined) => {
    const { out, json } = session
    const { follow = false, limit } = flags
    const id = session.scope(given).threadId
    if (id === undefined) throw usage('Give the id of a thread, as "parley threads" lists them.')
    const { stepCount, stepVersion } = found(
      (await session.request(api.StepCountDocument, { id })).thread,
      'thread',
      id,
    )
    if (stepCount > limit) noteMore(session, `the latest ${limit} of ${stepCount} steps`)

    const printer = new StepPrinter(out, follow)
    const all: Step[] = []
    const versions = new Map<string, number>()
    const take = async (steps: Step[]): Promise<void> => {
      for (const step of steps) {
        // The first pages can be newer than the version from which changes are followed.
        if (step.version <= (versions.get(step.id) ?? 0)) continue
        versions.set(step.id, step.version)
        if (!json) printer.print(step)
        else if (follow) out.json(step, { compact: true })
        else all.push(step)
      }
      await out.flushed()
    }
    for await (const steps of pagesFrom(session, id, Math.max(0, stepCount - limit))) await take(steps)
    if (follow) for await (const steps of changesAfter(session, id, stepVersion)) await take(steps)
    else session.print(all, () => {})
    if (versions.size === 0) session.remark('The thread has no steps or logs.')
  })
}

async function* pagesFrom(session: Session, id: string, skipped: number): AsyncGenerator<Step[]> {
  // A step's cursor is its sequence.
  for (let after: string | null | undefined = String(skipped); after;) {
    const read: api.LoggedStepsQuery = await session.request(api.LoggedStepsDocument, { id, after })
    const { nodes, pageInfo } = found(read.thread, 'thread', id).steps
    yield nodes
    after = pageInfo.hasNextPage ? pageInfo.endCursor : undefined
  }
}

/** The wait is ready with nothing only when the thread has closed, and its last step has ended. */
async function* changesAfter(session: Session, id: string, version: number): AsyncGenerator<Step[]> {
  for (let after = version; ;) {
    const { steps } = await rounds(Infinity, (seconds) =>
      session.request(api.WaitForStepsDocument, { id, after, seconds }),
    )
    if (steps.length === 0) return
    yield steps
    after = steps.at(-1)!.version
  }
}
