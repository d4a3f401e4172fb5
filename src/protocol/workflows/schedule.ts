import { Cron } from 'croner'
import type { Definition } from './definition.js'

/** The first time of a schedule after another. It throws if the schedule cannot be read. */
export function nextTime({ cron, timeZone = 'UTC' }: NonNullable<Definition['schedule']>, after: Date): Date | null {
  return new Cron(cron, { timezone: timeZone, mode: '5-part' }).nextRun(after)
}
