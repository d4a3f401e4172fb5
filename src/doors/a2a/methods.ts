import { Task } from '@a2a-js/sdk'
import { invalid, quote } from '../../base/errors.js'
import { checkCursor, readHead } from '../../core/events/cursor.js'
import { closeThread } from '../../core/work/reviews/close.js'
import { requireActive } from '../../core/work/threads/activate.js'
import { checkShape } from '../shape.js'
import type { SseBatch } from '../sse.js'
import { taskAt, type Request } from './address.js'
import { fullCard } from './card.js'
import { ProtocolRefusal, replaceRefusal } from './errors.js'
import { listTasks } from './list.js'
import { TaskParams } from './params.js'
import { noPush, sendMessage, sendStreamingMessage } from './send.js'
import { TaskReader } from './task.js'
import { updates } from './updates.js'

export type Method =
  | { call(request: Request, params: unknown): Promise<unknown> }
  | { stream(request: Request, params: unknown): Promise<AsyncIterable<SseBatch>> }

async function getTask(request: Request, params: unknown): Promise<unknown> {
  const { id, historyLength } = checkShape(TaskParams, params, 'params')
  const thread = await taskAt(request, id)
  const reader = await TaskReader.now(request, thread.id)
  await request.hold(reader.bytes)
  return Task.toJSON(await reader.task({ historyLength }))
}

async function cancelTask(request: Request, params: unknown): Promise<unknown> {
  const { call } = request
  const thread = await taskAt(request, checkShape(TaskParams, params, 'params').id)
  await closeThread(call, {
    threadId: thread.id,
    outcome: 'ABANDONED',
    error: `${call.caller.name} cancelled it.`,
  }).catch(replaceRefusal('CONFLICT', (refusal) => new ProtocolRefusal('TASK_NOT_CANCELABLE', refusal)))
  return getTask(request, params)
}

/** A client that resumes may have missed the ending, so it is served although the task has ended. */
async function subscribeToTask(request: Request, params: unknown): Promise<AsyncIterable<SseBatch>> {
  const { call, lastEventId } = request
  const { id } = checkShape(TaskParams, params, 'params')
  const thread = await taskAt(request, id)
  if (lastEventId === undefined) requireActive(thread)
  const start = lastEventId === undefined ? await readHead(call) : await checkCursor(call, lastEventId)
  return updates(request, await TaskReader.at(request, thread.id, start), 'closed')
}

const METHODS = new Map<string, Method>([
  ['SendMessage', { call: sendMessage }],
  ['SendStreamingMessage', { stream: sendStreamingMessage }],
  ['GetTask', { call: getTask }],
  ['ListTasks', { call: listTasks }],
  ['CancelTask', { call: cancelTask }],
  ['SubscribeToTask', { stream: subscribeToTask }],
  ['GetExtendedAgentCard', { call: ({ call, agent, baseUrl }) => fullCard(call, agent, baseUrl) }],
])

export function methodNamed(name: string): Method {
  const method = METHODS.get(name)
  if (method) return method
  if (/^((Create|Get|Delete)TaskPushNotificationConfig|ListTaskPushNotificationConfigs)$/.test(name)) noPush()
  throw new ProtocolRefusal(
    'METHOD_NOT_FOUND',
    invalid(`There is no method ${quote(name)}. Use one of ${[...METHODS.keys()].join(', ')}.`),
  )
}
