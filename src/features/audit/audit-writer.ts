import { setImmediate as nextTurn } from 'node:timers/promises'
import { startOf } from '../../core/events/cursor.js'
import type { Needs } from '../../core/operations/call.js'
import { loggedConsultations } from '../../store/audit/consultations.js'
import { deletedThreads, loggedMessages } from '../../store/audit/messages.js'
import {
  firstEventFrom,
  lastEventBefore,
  lastEventUpTo,
  nextEventAbout,
  type Head,
  type EventStamp,
} from '../../store/audit/places.js'
import type { LogRange } from '../../store/audit/texts.js'
import type { Database } from '../../store/database.js'
import type { Progress } from './checkpoint.js'
import { eraseThreads } from './erase.js'
import { messageLine, originOf, requestLine, responseLine, type AuditLogName } from './lines.js'
import type { LogFile } from './log-file.js'

interface Entry {
  position: number | bigint
  line: string
}

/** A page holds up other work for some milliseconds. Far behind, larger ones keep pace with a saturated writer. */
const PAGE_EVENTS = 1000
const FAR_BEHIND = 20_000
const FAR_BEHIND_PAGE_EVENTS = 6000

/**
 * Copies the event log into one audit log. Lines are synced before the checkpoint counts them, and the checkpoint
 * names a file before anything is appended to it. So all that a crash leaves uncounted lies past that file's
 * recorded end, where `recover` finds it.
 */
export class AuditWriter {
  /** By workspace id: the end of the last pruned stretch that was met. */
  private readonly gaps = new Map<string, number>()

  /** `save` syncs the files and writes the checkpoint, of which `progress` is a part. */
  constructor(
    private readonly needs: Needs<'database' | 'log'>,
    private readonly name: AuditLogName,
    readonly file: LogFile,
    private readonly progress: Progress,
    private readonly save: () => Promise<void>,
  ) {}

  /** Moves each workspace's place up to its last line in the file, and opens that. Resolves to whether anything changed. */
  async recover(heads: Head[]): Promise<boolean> {
    const last = new Map<string, { kind: string; subjectId: string }>()
    for await (const line of this.file.unrecorded()) {
      const origin = originOf(line)
      if (origin) last.set(origin.workspace, origin)
    }
    for (const head of heads) {
      const origin = last.get(head.name)
      const event = origin && (await nextEventAbout(this.needs.database, head.id, this.placeIn(head).position, origin))
      if (event) this.progress.places[head.id] = event
    }
    return (await this.file.open()) || last.size > 0
  }

  isBehind(head: Head): boolean {
    const { position, mark } = this.placeIn(head)
    return position !== head.position || mark !== head.mark
  }

  /** Deals with the next page of a workspace's events, and resolves to how many there were. */
  async step(head: Head): Promise<number> {
    const { database } = this.needs
    const place = this.placeIn(head)
    const first = await firstEventFrom(database, head.id, place.position)
    const known = first?.position === place.position ? first : place.position === head.position ? head : undefined
    if (place.position > head.position || (known && known.mark !== place.mark)) return this.rewind(head, place)

    this.reportGap(head, place)
    const after = Math.max(place.position, Math.min(first?.position ?? Infinity, head.position + 1) - 1)
    const page = head.position - after > FAR_BEHIND ? FAR_BEHIND_PAGE_EVENTS : PAGE_EVENTS
    const through = Math.min(head.position, after + page)
    const end = await lastEventUpTo(database, head.id, through)
    const range = { workspaceId: head.id, after, through }
    await this.eraseDeleted(range)
    let wrote = false
    for await (const entries of entriesOf(database, this.name, head.name, range)) {
      await this.write(head, entries)
      wrote ||= entries.length > 0
    }
    // With no event left at `through`, its mark is either the head's or never compared.
    this.progress.places[head.id] =
      end?.position === through ? end : { position: through, mark: head.mark, at: end?.at ?? place.at }
    if (!wrote) await nextTurn()
    return through - after
  }

  /** This comes before the page's own lines, since after a crash those count for all the events before them. */
  private async eraseDeleted(range: LogRange): Promise<void> {
    const threadIds = this.name === 'agent_chat' ? await deletedThreads(this.needs.database, range) : []
    if (threadIds.length > 0) await eraseThreads(this.file.folder, threadIds, this.needs.log)
  }

  private placeIn({ id }: Head): EventStamp {
    return this.progress.places[id] ?? { position: 0, mark: startOf(id).mark, at: 0 }
  }

  /** Retention waits for a node that keeps audit logs, so this follows a time when none did. A late start is no gap. */
  private reportGap({ id, name, prunedPosition }: Head, { position }: EventStamp): void {
    if (prunedPosition <= position || this.gaps.get(id) === prunedPosition) return
    this.gaps.set(id, prunedPosition)
    const gap = { workspace: name, log: this.name, events: prunedPosition - position }
    if (position > 0) this.needs.log.warn(gap, 'events were pruned before the audit log had them')
  }

  /** The log never passed through the place, so it was restored. What it holds from before that time has been written. */
  private async rewind(head: Head, place: EventStamp): Promise<number> {
    const shared = await lastEventBefore(this.needs.database, head.id, place)
    if (shared && shared.position <= head.position) this.progress.places[head.id] = shared
    else delete this.progress.places[head.id]
    await this.save()
    this.needs.log.warn(
      { workspace: head.name, log: this.name },
      'the database was restored, and the audit log goes on from the end of the backup',
    )
    return 0
  }

  private async write(head: Head, entries: Entry[]): Promise<void> {
    for (let rest = entries; rest.length > 0;) {
      if (await this.file.open()) await this.save()
      const count = await this.file.append(rest.map(({ line }) => line))
      const last = rest[count - 1]
      const event = last && (await lastEventUpTo(this.needs.database, head.id, Number(last.position)))
      if (event) this.progress.places[head.id] = event
      rest = rest.slice(count)
      if (rest.length === 0) return
      await this.save()
      await this.file.rotate()
    }
  }
}

async function* entriesOf(
  database: Database,
  name: AuditLogName,
  workspace: string,
  range: LogRange,
): AsyncGenerator<Entry[]> {
  if (name === 'agent_chat') {
    for await (const rows of loggedMessages(database, range))
      yield rows.map((row) => ({ position: row.position, line: messageLine(workspace, row) }))
    return
  }
  for await (const rows of loggedConsultations(database, range))
    yield rows.flatMap((row) => {
      const line = (row.kind === 'CONSULTATION_OPENED' ? requestLine : responseLine)(workspace, row)
      return line ? { position: row.position, line } : []
    })
}
