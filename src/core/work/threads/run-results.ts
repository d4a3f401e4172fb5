// What a run has come to: why it ended as it did, and what its tasks have changed.
import type { Attachment, Message, Prisma, Run, Stage, Thread } from '../../../store/models.js'
import type { View } from '../../identity/view.js'
import { visibleStages, visibleThreads } from '../../identity/visibility.js'
import { pageById, type Page, type PageArgs } from '../../input/paging.js'
import type { Call } from '../../operations/call.js'
import { outcomeOfRun, STATUSES_OF } from './run-list.js'

export interface Ending {
  at: Date
  stage: Stage | null
  thread: Thread | null
}

/** Null while the run goes on. A success is told by the last work to end, and any other outcome by the first. */
export async function endingOf(view: View, run: Run): Promise<Ending | null> {
  const outcome = await outcomeOfRun(view, run)
  if (!outcome) return null
  const { reader, caller } = view.call
  const order = outcome === 'SUCCEEDED' ? 'desc' : 'asc'
  const threads = { ...visibleThreads(caller), runId: run.id }
  const stages = { ...visibleStages(caller), runId: run.id }
  const firstThread = (where: Prisma.ThreadWhereInput) =>
    reader.thread.findFirst({
      where: { ...threads, status: { in: STATUSES_OF[outcome].threads }, ...where },
      orderBy: [{ completedAt: order }, { id: order }],
      select: { id: true, completedAt: true },
    })
  const [thread, stage, lastThread, lastStage] = await Promise.all([
    firstThread({ stageId: null, outerThreadId: null, childId: { not: null } }),
    reader.stage.findFirst({
      where: { ...stages, status: STATUSES_OF[outcome].stage, outerThreadId: null, replacedById: null },
      orderBy: [{ finishedAt: order }, { id: order }],
      select: { id: true, finishedAt: true },
    }),
    reader.thread.aggregate({ where: threads, _max: { completedAt: true } }),
    reader.stage.aggregate({ where: stages, _max: { finishedAt: true } }),
  ])
  const ends = [run.createdAt, lastThread._max.completedAt, lastStage._max.finishedAt]
  const at = new Date(Math.max(...ends.map(Number)))
  const byStage = stage && (!thread || Number(stage.finishedAt) < Number(thread.completedAt) === (order === 'asc'))
  const task = byStage ? await firstThread({ stageId: stage.id }) : thread
  return { at, stage: byStage ? await view.find('stage', stage.id) : null, thread: await view.find('thread', task?.id) }
}

export interface Change {
  /** Its thread's. */
  id: string
  result: Message
  /** Null if its thread's last result has none. */
  diff: Attachment | null
}

const DIFF = { contentType: { in: ['text/x-diff', 'text/x-patch'] } }

/** A reviewer's task has a copy of the diff that it judges. */
function changing({ caller }: Call, run: Run): Prisma.ThreadWhereInput {
  const messages = { some: { type: 'COMPLETION', attachments: { some: DIFF } } } as const
  return { ...visibleThreads(caller), runId: run.id, status: 'COMPLETED', reviewOfId: null, messages }
}

export function changeCountOf(call: Call, run: Run): Promise<number> {
  return call.reader.thread.count({ where: changing(call, run) })
}

export function changesOf(view: View, run: Run, args: PageArgs): Promise<Page<Change>> {
  const { limits, reader } = view.call
  return pageById(limits, args, changing(view.call, run), async (window) => {
    const threads = await reader.thread.findMany({ ...window, select: { id: true } })
    const results = await reader.message.findMany({
      where: { threadId: { in: threads.map(({ id }) => id) }, type: 'COMPLETION' },
      orderBy: { sequence: 'asc' },
      select: { id: true, threadId: true, attachments: { where: DIFF, orderBy: { id: 'asc' } } },
    })
    const lastOf = new Map(results.map((result) => [result.threadId, result]))
    return Promise.all(
      threads.map(async ({ id }) => {
        const last = lastOf.get(id)
        return { id, result: await view.require('message', last?.id ?? ''), diff: last?.attachments[0] ?? null }
      }),
    )
  })
}
