import { newKey } from '../base/keys.js'
import type * as api from '../generated/operations.js'

/** Amounts to add, such as those of one call to a model. `inputTokens` includes `cachedTokens`. */
export interface UsageReport extends Pick<
  api.ReportUsageInput,
  'model' | 'inputTokens' | 'cachedTokens' | 'outputTokens' | 'cost'
> {
  /** A running estimate, which the next report replaces. */
  provisional?: boolean
}

export type UsageAmounts = Omit<api.ReportUsageInput, 'threadId' | 'attempt'>

/** How long a report may take once its work has been stopped. */
export const LAST_REPORT_MS = 2000

/** Sends one turn's reports of usage. */
export class UsageReporter {
  private estimateKey: string | undefined

  /** Gives the way to send a report, which is made even after `signal` has aborted, since the money has been spent. */
  prepare<T>(
    { provisional, ...amounts }: UsageReport,
    signal: AbortSignal | undefined,
    send: (amounts: UsageAmounts, signal: AbortSignal | undefined) => Promise<T>,
  ): () => Promise<T> {
    const key = this.estimateKey ?? (provisional ? newKey() : undefined)
    this.estimateKey = provisional ? key : undefined
    const input = { ...amounts, ...(key ? { key } : { idempotencyKey: newKey() }) }
    return () =>
      send(input, signal).catch((error: unknown) => {
        if (!signal?.aborted) throw error
        return send(input, AbortSignal.timeout(LAST_REPORT_MS))
      })
  }
}
