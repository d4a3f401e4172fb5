import { LRUCache } from 'lru-cache'
import { invalidField } from '../../base/errors.js'
import type { Workspace } from '../../store/models.js'
import { checkDelay, checkDuration, checkRange, MAX_COUNT, type Maybe } from '../input/checks.js'

type Check = (field: string, value: Maybe<number>) => void

interface Setting {
  default: number
  whole: boolean
  check: Check
  description: string
}

const duration = (value: number, description: string): Setting => ({
  default: value,
  whole: false,
  check: checkDuration,
  description,
})
const delay = (value: number, description: string): Setting => ({
  default: value,
  whole: false,
  check: checkDelay,
  description,
})
const range = (value: number, min: number, max: number, whole: boolean, description: string): Setting => ({
  default: value,
  whole,
  check: (field, given) => checkRange(field, given, min, max),
  description,
})

const MINUTE = 60
const DAY = 86_400

/** Every number that a workspace can set. A change applies to what starts after it. */
export const SETTINGS = {
  maxQuestions: range(5, 0, MAX_COUNT, true, 'How many QUESTION messages a child may send in a thread.'),
  maxDepth: range(16, 1, 100, true, "How many levels a run's tree of threads may have."),
  maxAgentTurns: range(
    50,
    1,
    MAX_COUNT,
    true,
    'How many agent messages in a row a conversation takes before a person must speak.',
  ),
  stallSeconds: duration(90, 'How long a child may be idle before its thread is flagged as stalled.'),
  idleTimeoutSeconds: duration(30 * MINUTE, 'How long a child may be idle before its thread ends as TIMEOUT.'),
  timeoutSeconds: duration(DAY, 'How long a delegation may last in any case.'),
  urgentEscalationSeconds: delay(30, 'How long an URGENT ask stays open before people see it.'),
  highEscalationSeconds: delay(MINUTE, 'How long a HIGH ask stays open before people see it.'),
  mediumEscalationSeconds: delay(2 * MINUTE, 'How long a MEDIUM ask stays open before people see it.'),
  dispatcherEscalationSeconds: delay(30, 'How long the dispatcher has an escalation before people see it.'),
  askExpirySeconds: duration(30 * MINUTE, 'When an URGENT, HIGH or MEDIUM ask expires.'),
  lowAskExpirySeconds: duration(DAY, 'When a LOW ask expires.'),
  peopleAskExpirySeconds: duration(DAY, 'When an approval, an escalation or an ask to people expires.'),
  relaySeconds: delay(MINUTE, 'The least time left to answer an ask after the last one that it caused is resolved.'),
  optionalUncertainty: range(0.3, 0, 1, false, 'The uncertainty from which consulting is advised.'),
  mandatoryUncertainty: range(
    0.7,
    0,
    1,
    false,
    'The uncertainty above which a child must consult before it completes.',
  ),
  leaseSeconds: duration(MINUTE, 'How long a claim holds its inbox items unless renewed.'),
  maxLapsedClaims: range(5, 1, MAX_COUNT, true, 'How many claims on an item may lapse before it goes to people.'),
  workerLeaseSeconds: range(15, 1, 3600, false, 'How long a worker may be silent before its attempts are lost.'),
  maxLostAttempts: range(3, 1, MAX_COUNT, true, 'How many attempts in a row may be lost before the task fails.'),
  maxRepeatedSteps: range(
    10,
    0,
    MAX_COUNT,
    true,
    'How often in a row the same step may have the same outcome before its task is paused. 0 is no limit.',
  ),
  unpricedDollarsPerMillion: range(
    10,
    0,
    MAX_COUNT,
    false,
    'What a million tokens of unknown price count for against a budget in dollars.',
  ),
  waitSeconds: range(25, 0, 3600, false, 'How long a wait lasts unless told.'),
  maxWaitSeconds: range(MINUTE, 0, 3600, false, 'The longest that a wait lasts.'),
  onlineSeconds: duration(MINUTE, 'How long an agent counts as online after its last call.'),
  retentionSeconds: {
    ...delay(0, 'How long finished work is kept before it is archived and pruned. 0 keeps it for ever.'),
    check(field, seconds) {
      checkDelay(field, seconds)
      if (seconds && seconds < 1)
        throw invalidField(field, `must be 0, for off, or at least 1, not ${seconds}.`, { min: 1 })
    },
  },
  quotaBytes: range(
    0,
    0,
    Number.MAX_SAFE_INTEGER,
    false,
    'How much history the workspace may hold before it refuses new work. 0 is no limit.',
  ),
} satisfies Record<string, Setting>

export type Settings = Readonly<Record<keyof typeof SETTINGS, number>>
export type SettingsPatch = Partial<Record<keyof Settings, Maybe<number>>>

const DEFAULTS = Object.fromEntries(
  Object.entries(SETTINGS).map(([name, setting]) => [name, setting.default]),
) as Settings
const parsed = new LRUCache<string, Settings>({
  max: 1000,
  memoMethod: (json) => ({ ...DEFAULTS, ...(JSON.parse(json) as object) }),
})

export function settingsOf(workspace: Pick<Workspace, 'settings'>): Settings {
  return parsed.memo(workspace.settings)
}

/** The stored form after a change, in which null puts a setting back to its default. */
export function patchSettings(workspace: Workspace, patch: SettingsPatch): string {
  for (const [name, setting] of Object.entries(SETTINGS))
    setting.check(`settings.${name}`, patch[name as keyof Settings])
  const given = Object.entries(patch).filter(([, value]) => value !== undefined)
  const merged = { ...(JSON.parse(workspace.settings) as object), ...Object.fromEntries(given) }
  const settings = JSON.stringify(merged, (_name, value: unknown) => value ?? undefined)
  const { optionalUncertainty, mandatoryUncertainty } = settingsOf({ settings })
  if (optionalUncertainty > mandatoryUncertainty)
    throw invalidField('settings.optionalUncertainty', 'cannot be above mandatoryUncertainty.')
  return settings
}
