// Whom the model acts as. A token that nobody gave serves only to register an agent, and never reaches a tool.
import { ParleyError } from '../../client/base/errors.js'
import { refusalReport, toResult } from '../../doors/mcp/report.js'
import type { ToolCaller } from '../../doors/mcp/server.js'
import { enlist, type Enlisted } from '../commands/enlist.js'
import type { Session } from '../session/session.js'
import { createRelay } from './relay.js'

const UNNAMED = 'MCP client'

export class Seat {
  private relay: Promise<ToolCaller> | undefined
  private enlisted: Enlisted | undefined

  constructor(
    private readonly session: Session,
    private readonly name: string | undefined,
  ) {}

  /** The agent is registered at the first call, when the client has given its name, or at the next if that fails. */
  readonly call: ToolCaller = async (tool, input, signal, client) => {
    let relay: ToolCaller
    try {
      relay = await (this.relay ??= this.take(client))
    } catch (error) {
      this.relay = undefined
      if (!(error instanceof ParleyError)) throw error
      const { code, retryable } = error
      const message = `"parley mcp" could not register its agent, which a person can name with --as, or whose token they can put in PARLEY_TOKEN. ${error.message}`
      return toResult(refusalReport({ code, message, retryable }))
    }
    return relay(tool, input, signal)
  }

  async leave(): Promise<void> {
    await this.relay?.catch(() => {})
    await this.enlisted?.leave()
  }

  private async take(client: string | undefined): Promise<ToolCaller> {
    const { session, name } = this
    const { url, found } = session.credentials
    if (!found && name === undefined) return createRelay(url, session.parley.token)
    this.enlisted = await enlist(session, { as: name ?? (client?.trim() || UNNAMED), concurrency: 1 })
    session.remark(`The model acts as the agent ${this.enlisted.name}.`)
    return createRelay(url, this.enlisted.agent.token)
  }
}
