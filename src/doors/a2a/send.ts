// SendMessage and SendStreamingMessage.
import { hash } from 'node:crypto'
import { Task } from '@a2a-js/sdk'
import { invalid, quote, Refusal } from '../../base/errors.js'
import { View } from '../../core/identity/view.js'
import { checkName } from '../../core/input/checks.js'
import { createThread } from '../../core/work/tasks/delegate.js'
import { checkShape } from '../shape.js'
import type { SseBatch } from '../sse.js'
import { taskAt, type Request } from './address.js'
import { ProtocolRefusal, replaceRefusal } from './errors.js'
import { Directions, SendParams, type Sending } from './params.js'
import { bodyOf } from './parts.js'
import { reply } from './reply.js'
import { TaskReader } from './task.js'
import { steps, updates } from './updates.js'

export function noPush(): never {
  throw new ProtocolRefusal(
    'PUSH_NOTIFICATION_NOT_SUPPORTED',
    invalid('This agent sends no push notifications. Use SubscribeToTask, or poll with GetTask.'),
  )
}

/** Stores the message, as a new task or in the one that it names, and resolves to the task's id. */
async function deliver(request: Request, { message, configuration, metadata: outer }: Sending): Promise<string> {
  const { call, agent } = request
  const { messageId, taskId, contextId } = message
  if (configuration?.taskPushNotificationConfig) noPush()
  const metadata = { ...outer, ...message.metadata }
  const { skillId, outerThreadId, askId, decision } = checkShape(Directions, metadata, 'metadata')
  const body = bodyOf(call.limits, message, metadata)
  // One message sent to two agents is two tasks.
  const idempotencyKey = `a2a:${hash('sha256', `${agent.id}:${messageId}`, 'base64url')}`
  const refused = (error: unknown): never => {
    if (!(error instanceof Refusal)) throw error
    error.message = error.message.replace('idempotencyKey', 'messageId').replace('a new key', 'a new one')
    // The task is not what is missing, but something that the metadata names.
    throw error.code === 'NOT_FOUND' ? new ProtocolRefusal('INVALID_PARAMS', error) : error
  }

  if (taskId === undefined) {
    if (contextId !== undefined && checkName('contextId', contextId) !== contextId)
      throw invalid('contextId has space around it, which would be lost. Leave that out.')
    const args = message.parts.find(({ data }) => data !== undefined)?.data
    const task = { ...body, child: agent.name, capability: skillId, arguments: args }
    return (await createThread(call, { task, run: contextId, outerThreadId, idempotencyKey }).catch(refused)).id
  }
  const thread = await taskAt(request, taskId)
  const { key } = await new View(call).require('run', thread.runId)
  if (contextId !== undefined && contextId !== key)
    throw invalid(`This task's contextId is ${quote(key)}, not ${quote(contextId)}. Leave it out.`)
  await reply(call, { ...body, threadId: thread.id, askId, decision, idempotencyKey }).catch(refused)
  return thread.id
}

async function whenSettled(request: Request, threadId: string): Promise<TaskReader> {
  let reader = await TaskReader.now(request, threadId)
  for await (const { after } of steps(request, reader, 'settled')) reader = after
  return reader
}

export async function sendMessage(request: Request, params: unknown): Promise<object> {
  const input = checkShape(SendParams, params, 'params')
  const { historyLength, returnImmediately } = input.configuration ?? {}
  const taskId = await deliver(request, input)
  const reader = await (returnImmediately ? TaskReader.now : whenSettled)(request, taskId).catch(
    replaceRefusal('UNAVAILABLE', ({ code, message }) => {
      const advice = 'The task goes on, and the same message sent again waits for it.'
      return new Refusal(code, `${message} ${advice}`, { taskId })
    }),
  )
  await request.hold(reader.bytes, { patient: true })
  return { task: Task.toJSON(await reader.task({ historyLength })) }
}

export async function sendStreamingMessage(request: Request, params: unknown): Promise<AsyncIterable<SseBatch>> {
  const input = checkShape(SendParams, params, 'params')
  const taskId = await deliver(request, input)
  const historyLength = input.configuration?.historyLength
  return updates(request, await TaskReader.now(request, taskId), 'settled', { historyLength })
}
