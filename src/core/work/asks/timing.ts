import type { Priority } from '../../../store/models.js'
import type { Settings } from '../../identity/settings.js'

/** `people` is an approval, an ESCALATION message or an ask to a person. `dispatcher` is an escalation to it. */
export type AskClass = Priority | 'people' | 'dispatcher'

export interface Timing {
  /** Null is never. */
  escalateAfter: number | null
  expireAfter: number
  /** Whether the asker goes on with its best guess if nobody answers. */
  proceedOnExpiry: boolean
}

export function timingOf(kind: AskClass, settings: Settings): Timing {
  const ordinary = (escalateAfter: number): Timing => ({
    escalateAfter,
    expireAfter: settings.askExpirySeconds,
    proceedOnExpiry: true,
  })
  switch (kind) {
    case 'URGENT':
      return ordinary(settings.urgentEscalationSeconds)
    case 'HIGH':
      return ordinary(settings.highEscalationSeconds)
    case 'MEDIUM':
      return ordinary(settings.mediumEscalationSeconds)
    case 'LOW':
      return { escalateAfter: null, expireAfter: settings.lowAskExpirySeconds, proceedOnExpiry: true }
    case 'dispatcher':
      return {
        escalateAfter: settings.dispatcherEscalationSeconds,
        expireAfter: settings.peopleAskExpirySeconds,
        proceedOnExpiry: false,
      }
    case 'people':
      return { escalateAfter: 0, expireAfter: settings.peopleAskExpirySeconds, proceedOnExpiry: false }
  }
}
