// The official SDK's A2A server, with an agent that does as a test says.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import type { AddressInfo } from 'node:net'
import { AgentCard, Message, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from '@a2a-js/sdk'
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server'
import { agentCardHandler, jsonRpcHandler, UserBuilder } from '@a2a-js/sdk/server/express'
import express from 'express'
import { expect, onTestFinished } from 'vitest'

const SKILLS = [{ id: 'translate', name: 'Translate', description: 'Translates a text', tags: ['language'] }]

const said = (text: string, more = {}) => ({ messageId: randomUUID(), role: 'ROLE_AGENT', parts: [{ text }], ...more })

/** With a `token`, it takes no call without it. */
export async function remoteAgent({ token = '', card = {} } = {}) {
  const app = express()
  const server = app.listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/translator`
  const calls = []
  const cancelled: string[] = []
  /** The HTTP statuses with which the next requests are refused. */
  const refusals: number[] = []
  let taken = 0

  const executor = {
    execute: ({ taskId, contextId, userMessage, task }, bus) =>
      new Promise<void>((end) => {
        const publish = (state: string, text?: string) => {
          const status = { state: `TASK_STATE_${state}`, message: text && said(text, { taskId, contextId }) }
          bus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status })))
          if (state !== 'WORKING') end()
        }
        const message = Message.toJSON(userMessage) as { parts: { text?: string }[] }
        const add = (artifactId: string, parts: object[], append = false) => {
          const update = { taskId, contextId, artifact: { artifactId, parts }, append }
          bus.publish(AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON(update)))
        }
        const text = message.parts[0].text
        if (text.startsWith('Quick'))
          return (bus.publish(AgentEvent.message(Message.fromJSON(said(`Re: ${text}`, { contextId })))), end())
        bus.publish(
          AgentEvent.task(task ?? Task.fromJSON({ id: taskId, contextId, status: { state: 'TASK_STATE_SUBMITTED' } })),
        )
        calls.push({ taskId, contextId, message, text, publish, add })
      }),
    async cancelTask(taskId: string) {
      cancelled.push(taskId)
      calls.findLast((call) => call.taskId === taskId).publish('CANCELED')
    },
  }
  const agentCard = AgentCard.fromJSON({
    name: 'Translator',
    description: 'Knows many languages',
    version: '1',
    supportedInterfaces: [{ url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
    capabilities: {},
    skills: SKILLS,
    ...card,
  })
  const requestHandler = new DefaultRequestHandler(agentCard, new InMemoryTaskStore(), executor)
  app.use('/translator/.well-known/agent-card.json', agentCardHandler({ agentCardProvider: requestHandler }))
  app.use((request, response, next) => {
    const status = token && request.headers.authorization !== `Bearer ${token}` ? 401 : refusals.shift()
    return status ? response.status(status).end() : next()
  })
  app.use('/translator', jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }))
  return {
    url,
    calls,
    cancelled,
    refusals,
    /** The next message that reaches it, with the ways to act on its task. */
    async next() {
      await expect.poll(() => calls.length).toBeGreaterThan(taken)
      return calls[taken++]
    },
  }
}
