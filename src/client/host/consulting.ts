import { Actions } from '../actions/actions.js'
import { UsageReporter, type UsageReport } from '../actions/usage.js'
import { newKey } from '../base/keys.js'
import { optional } from '../base/signals.js'
import type { Connection } from '../connection/connection.js'
import * as api from '../generated/operations.js'

/** What an agent can do while it answers a consultation. */
export class Consulting extends Actions {
  private readonly usageReporter = new UsageReporter()
  /** An object, so that the copies which `within` makes share it. */
  private readonly reports: { last: Promise<unknown> } = { last: Promise.resolve() }

  constructor(
    connection: Connection,
    private readonly agentConnection: Connection,
    private readonly consultationId: string,
    signal: AbortSignal,
    /** The W3C trace context for the agent's own spans, if the server sends traces. */
    readonly traceparent: string | undefined,
  ) {
    super(connection, { signal, keys: newKey })
  }

  /** Reports what the answer has cost, which counts for the thread that asked. It need not be awaited. */
  usage(report: UsageReport): Promise<void> {
    const write = this.usageReporter.prepare(report, this.signal, async (amounts, signal) => {
      const input = { ...amounts, consultationId: this.consultationId }
      await this.agentConnection.request(api.ReportConsultationUsageDocument, { input }, { signal })
    })
    const written = this.reports.last.then(write)
    this.reports.last = written.catch(() => {})
    return optional(written)
  }

  /** Waits for the reports that are on their way. @internal */
  async flush(): Promise<void> {
    await this.reports.last
  }
}
