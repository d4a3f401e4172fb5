import { addSeconds, earliest } from '../../../base/clock.js'
import { isImported } from '../../../store/imported.js'
import type { Ask } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { settingsOf } from '../../identity/settings.js'

export function setExpiry(tx: Tx, ask: Ask, expiresAt: Date): void {
  tx.asks.update(ask, { expiresAt, dueAt: earliest(expiresAt, ask.status === 'OPEN' ? ask.escalatesAt : null) })
}

/**
 * Call it when an ask has opened or ended. Each ask that led to it then expires when its own time is up, or else just
 * late enough to pass down the answer to the last ask that it caused.
 */
export async function leaveTimeToRelay(tx: Tx, changed: Ask): Promise<void> {
  for (let ask = changed; ask.causedById;) {
    const cause = await tx.asks.get(ask.causedById)
    if (!cause || cause.resolvedAt || isImported(cause)) return
    const effects = await tx.liveAsksCausedBy.get(cause.id)
    const last = effects.reduce((latest, { expiresAt }) => (expiresAt > latest ? expiresAt : latest), tx.now)
    const relay = addSeconds(last, Math.min(cause.expirySeconds, settingsOf(tx.workspace).relaySeconds))
    const own = changed.resolvedAt ? addSeconds(cause.createdAt, cause.expirySeconds) : cause.expiresAt
    setExpiry(tx, cause, own > relay ? own : relay)
    ask = cause
  }
}
