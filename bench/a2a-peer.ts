// The peer: the A2A JavaScript SDK's own server, storing tasks in SQLite as durably as Parley does.
import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { AgentCard, Task, TaskStatusUpdateEvent } from '@a2a-js/sdk'
import { AgentEvent, DefaultRequestHandler, type AgentExecutor } from '@a2a-js/sdk/server'
import { DatabaseTaskStore } from '@a2a-js/sdk/server/database'
import { agentCardHandler, jsonRpcHandler, UserBuilder } from '@a2a-js/sdk/server/express'
import Sqlite from 'better-sqlite3'
import express from 'express'
import { Kysely, SqliteDialect } from 'kysely'
import { text } from './texts.js'

const path = join(process.env.PARLEY_DATA_DIR!, 'tasks.db')
execFileSync(process.execPath, ['node_modules/@a2a-js/sdk/dist/cli/a2a_db.js', 'upgrade', '--url', `sqlite:${path}`])
const database = new Sqlite(path)
database.pragma('journal_mode = WAL')
database.pragma('synchronous = FULL')

/** Sends as many status updates as the task's first word says, and completes. */
const child: AgentExecutor = {
  async execute({ taskId, contextId, userMessage }, bus) {
    const say = (state: string): void => {
      const message = { messageId: randomUUID(), role: 'ROLE_AGENT', taskId, contextId, parts: [{ text: text() }] }
      const status = { state, message, timestamp: new Date().toISOString() }
      bus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status })))
    }
    const task = Task.fromJSON({ id: taskId, contextId, status: { state: 'TASK_STATE_SUBMITTED' } })
    bus.publish(AgentEvent.task({ ...task, history: [userMessage] }))
    for (let left = parseInt(String(userMessage.parts[0]?.content?.value)); left > 0; left--) say('TASK_STATE_WORKING')
    say('TASK_STATE_COMPLETED')
    bus.finished()
  },
  async cancelTask() {},
}

const app = express()
const server = app.listen(0, '127.0.0.1')
await once(server, 'listening')
const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
const card = AgentCard.fromJSON({
  name: 'Child',
  version: '1',
  capabilities: { streaming: true },
  supportedInterfaces: [{ url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
})
const store = new DatabaseTaskStore(new Kysely({ dialect: new SqliteDialect({ database }) }))
const requestHandler = new DefaultRequestHandler(card, store, child)
app.use('/.well-known/agent-card.json', agentCardHandler({ agentCardProvider: requestHandler }))
app.use(jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }))
console.log(url)
