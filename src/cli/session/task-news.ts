// What somebody who waits for a task would want to know: what holds it back, what went astray, and what it cost.
import { linked, pause } from '../../client/base/signals.js'
import { ParleyError } from '../../client/base/errors.js'
import type { Ask } from '../../client/base/types.js'
import { TaskNewsDocument, type TaskNewsQuery } from '../generated/operations.js'
import { putOffText, usageText } from '../terminal/spending.js'
import { oneLine, shorten } from '../terminal/text.js'
import { hintsFor, pauseLines, type Hints } from './hints.js'
import type { Session } from './session.js'

/** A queue moves, and workers come and go, without any event in the thread. So it is looked at this often. */
const LOOK_MS = 1000
const RUNNING_LOOK_MS = 3000
const LAST_LOOK_MS = 2000
const QUOTE_WIDTH = 60
const QUESTION_WIDTH = 200

/**
 * Runs `wait`, and meanwhile gives the thread's news as remarks. A task that starts at once has none. `onApprovals` is
 * given those that the task waits for, in place of a remark on each.
 */
export async function withTaskNews<T>(
  session: Session,
  id: string,
  wait: () => Promise<T>,
  onApprovals?: (asks: Ask[]) => void,
): Promise<T> {
  if (session.json) return wait()
  const news = new TaskNews(session, id, await hintsFor(session), onApprovals)
  return linked([session.signal], async (over) => {
    const following = news.follow(over.signal)
    try {
      return await wait()
    } finally {
      over.abort()
      await following
      // Guidance is found to be missed just as the task ends.
      if (!session.signal.aborted) await news.finish(AbortSignal.timeout(LAST_LOOK_MS))
    }
  })
}

type Task = NonNullable<TaskNewsQuery['thread']>

class TaskNews {
  private after: string | undefined
  private lastAttempt = 0
  private standing: string | undefined
  private paused: string | undefined
  private approvals: string[] = []

  constructor(
    private readonly session: Session,
    private readonly id: string,
    private readonly hints: Hints,
    private readonly onApprovals = (asks: Ask[]): void => this.noteApprovals(asks),
  ) {}

  async follow(signal: AbortSignal): Promise<void> {
    for (let ms = LOOK_MS; !signal.aborted;) {
      await pause(ms, signal).catch(() => {})
      const thread = await this.look(signal)
      if (!thread) continue
      this.notePause(thread)
      const standing = putOffText(thread) ?? standingOf(thread)
      if (standing && (thread.notBefore ?? standing) !== this.standing) this.session.remark(standing)
      this.standing = thread.notBefore ?? standing
      ms = standing || thread.pause ? LOOK_MS : RUNNING_LOOK_MS
    }
  }

  async finish(signal: AbortSignal): Promise<void> {
    const thread = await this.look(signal)
    if (thread?.status === 'ACTIVE') this.notePause(thread)
    const spent = thread && thread.status !== 'ACTIVE' && usageText(thread.totalUsage)
    if (spent) this.session.remark(`Spent: ${spent}.`)
  }

  private notePause(thread: Task): void {
    const { session, hints } = this
    const paused = thread.pause?.explanation
    if (paused === this.paused) return
    this.paused = paused
    if (paused) for (const line of pauseLines(thread, hints)) session.remark(line)
    else if (thread.status === 'ACTIVE') session.remark('The pause is over.')
  }

  private noteApprovals(asks: Ask[]): void {
    for (const ask of asks.filter(({ id }) => !this.approvals.includes(id))) {
      this.session.remark(`${ask.from.name} needs an approval: ${shorten(oneLine(ask.question), QUESTION_WIDTH)}`)
      this.session.remark(`See it with "parley show ${ask.id}". Next: ${this.hints.next(ask)}`)
    }
    this.approvals = asks.map(({ id }) => id)
  }

  /** Reports what has gone astray since the last look. Faults are left for the wait itself to report. */
  private async look(signal: AbortSignal): Promise<TaskNewsQuery['thread']> {
    const { session, id, after } = this
    const news = await session.parley.connection
      .request(TaskNewsDocument, { id, after }, { signal, retry: false })
      .catch((error: unknown) => {
        if (!signal.aborted && !(error instanceof ParleyError)) throw error
      })
    if (!news?.thread) return null
    const { thread, events, asks } = news
    // A pause's own approval is told with the pause.
    this.onApprovals(asks.nodes.filter(({ id, needsApproval }) => needsApproval && id !== thread.pause?.ask?.id))
    for (const { number, outcome, error } of thread.attempts) {
      if (number <= this.lastAttempt || (outcome !== 'LOST' && outcome !== 'RELEASED')) continue
      this.lastAttempt = number
      if (thread.notBefore && number === thread.attempts.at(-1)?.number) continue
      session.remark(`Attempt ${number} was ${outcome.toLowerCase()}. ${error ?? ''}`)
    }
    this.after = events.cursor
    for (const { from, sequence, content } of events.nodes.flatMap((one) => ('missed' in one && one.missed) || [])) {
      const quote = shorten(oneLine(content), QUOTE_WIDTH)
      session.remark(`${thread.child?.name} was never given message ${sequence} from ${from.name}: ${quote}`)
    }
    return events.hasMore ? this.look(signal) : thread
  }
}

function standingOf({ state, queuePosition, child }: Task): string | undefined {
  if (state !== 'QUEUED' || !child || !('workers' in child)) return undefined
  const { name, workers } = child
  const place = `The task is ${queuePosition ? `number ${queuePosition} ` : ''}in the queue of ${name}`
  return workers.length > 0
    ? `${place}.`
    : `${place}, and no worker is connected. It waits until one starts, or ${name} reads its inbox.`
}
