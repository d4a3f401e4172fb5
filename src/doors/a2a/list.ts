import { setImmediate as nextTurn } from 'node:timers/promises'
import { Task, TaskState, taskStateFromJSON } from '@a2a-js/sdk'
import { invalid, quote } from '../../base/errors.js'
import { readHead } from '../../core/events/cursor.js'
import { pageSize } from '../../core/input/paging.js'
import { threadsWhere } from '../../core/work/threads/read.js'
import type { Prisma, ThreadStatus } from '../../store/models.js'
import { checkShape } from '../shape.js'
import type { Request } from './address.js'
import { Files } from './files.js'
import { ListParams } from './params.js'
import { ENDED_AS, TaskReader } from './task.js'

const OPEN_QUESTION = { messageId: { not: null }, resolvedAt: null }

function inState(given: string | number | undefined): Prisma.ThreadWhereInput {
  // The SDK's client sends "UNRECOGNIZED" for a status that was left out.
  const state = taskStateFromJSON(given === undefined || given === 'UNRECOGNIZED' ? 0 : given)
  if (state === TaskState.TASK_STATE_UNSPECIFIED) return {}
  if (state === TaskState.UNRECOGNIZED)
    throw invalid(`status ${quote(String(given))} is not a task state. Give one such as TASK_STATE_WORKING.`)
  if (state === TaskState.TASK_STATE_SUBMITTED) return { status: 'ACTIVE', messageCount: 1, lastAttempt: null }
  if (state === TaskState.TASK_STATE_WORKING)
    return {
      status: 'ACTIVE',
      OR: [{ messageCount: { gt: 1 } }, { lastAttempt: { not: null } }],
      inReview: false,
      asks: { none: OPEN_QUESTION },
    }
  if (state === TaskState.TASK_STATE_INPUT_REQUIRED)
    return { status: 'ACTIVE', OR: [{ inReview: true }, { asks: { some: OPEN_QUESTION } }] }
  return {
    status: { in: Object.entries(ENDED_AS).flatMap(([status, as]) => (as === state ? [status as ThreadStatus] : [])) },
  }
}

/** A token holds the last task's place in the order, so it stays good whatever becomes of that task. */
function pastToken(token: string | undefined): Prisma.ThreadWhereInput {
  if (token === undefined) return {}
  const [, time, id] = /^(\d{1,14})\.(thr_[0-9a-z]{22})$/.exec(token) ?? []
  if (!id) throw invalid(`${quote(token)} is not a pageToken. Use the nextPageToken of the page before.`)
  const updatedAt = new Date(Number(time))
  return { OR: [{ updatedAt: { lt: updatedAt } }, { updatedAt, id: { lt: id } }] }
}

/** The agent's tasks that the caller may see, the latest to change first. */
export async function listTasks(request: Request, params: unknown): Promise<object> {
  const { call, agent } = request
  const { reader, limits } = call
  const input = checkShape(ListParams, params, 'params')
  const { historyLength = 0, includeArtifacts: artifacts = false, statusTimestampAfter: since } = input
  const size = pageSize(limits, input.pageSize)
  const matching = [
    await threadsWhere(call, { run: input.contextId }),
    inState(input.status),
    { childId: agent.id, updatedAt: { gte: since === undefined ? undefined : new Date(since) } },
  ]
  const rows = await reader.thread.findMany({
    where: { AND: [...matching, pastToken(input.pageToken)] },
    select: { id: true, updatedAt: true, storedBytes: true },
    orderBy: [{ updatedAt: 'desc' }, { id: 'desc' }],
    take: size + 1,
  })
  const [totalSize, head] = await Promise.all([reader.thread.count({ where: { AND: matching } }), readHead(call)])

  await request.hold(
    Math.min(
      limits.maxPageBytes,
      rows.reduce((sum, row) => sum + row.storedBytes, 0),
    ),
  )
  const files = new Files(request)
  const tasks: object[] = []
  let length = 0
  for (const { id } of rows.slice(0, size)) {
    const task = await (await TaskReader.at(request, id, head, files)).task({ historyLength, artifacts })
    const json = { ...(artifacts && { artifacts: [] }), ...(Task.toJSON(task) as object) }
    tasks.push(json)
    // Its token goes on from there.
    if ((length += JSON.stringify(json).length) > limits.maxPageBytes) break
    await nextTurn()
  }
  const last = rows.length > tasks.length ? rows[tasks.length - 1] : undefined
  return { tasks, nextPageToken: last ? `${last.updatedAt.getTime()}.${last.id}` : '', pageSize: size, totalSize }
}
