import type { Reads } from '../../core/operations/call.js'

export interface WebhookHealth {
  failing: number
  disabled: number
  /** How long the one that has been failing longest has been, or 0. */
  failingSeconds: number
}

/** Across every workspace. */
export async function readWebhookHealth({ reader, clock }: Reads): Promise<WebhookHealth> {
  const troubled = await reader.webhook.findMany({
    where: { OR: [{ status: 'DISABLED' }, { status: 'ACTIVE', failingSince: { not: null } }] },
    select: { status: true, failingSince: true },
    orderBy: { failingSince: 'asc' },
  })
  const failing = troubled.filter(({ status }) => status === 'ACTIVE')
  const since = failing[0]?.failingSince?.getTime() ?? clock.now()
  return {
    failing: failing.length,
    disabled: troubled.length - failing.length,
    failingSeconds: Math.max(0, clock.now() - since) / 1000,
  }
}
