// `parley run --wait`: shows a workflow's stages as they go, and ends with its last result.
import { hasCode } from '../../client/base/errors.js'
import { linked, pause } from '../../client/base/signals.js'
import { readStageThreads } from '../../client/connection/reading.js'
import { CursorDocument } from '../../client/generated/operations.js'
import { shellWord } from '../../protocol/shell.js'
import * as api from '../generated/operations.js'
import { hintsFor } from '../session/hints.js'
import type { Session } from '../session/session.js'
import { clockTime, describeEvent, tag } from '../terminal/events.js'
import { EXIT, Exit } from '../terminal/exit.js'
import { styled } from '../terminal/output.js'
import { usageText } from '../terminal/spending.js'
import { oneLine } from '../terminal/text.js'
import { branchOf, mergeHint } from './branch.js'
import { Desk } from './desk.js'
import { absenceText, readNeeds, readRun, readStages, type Stage } from './reading.js'

type Event = api.RunEventsQuery['events']['nodes'][number]

const LOOK_MS = 300
/** Workers come and go, and a run is paused, without an event in the run. So it is read at least this often. */
const READ_MS = 3000

export async function followRun(
  session: Session,
  key: string,
  options: { after: string; input: boolean },
): Promise<void> {
  session.remark(`The run is ${key}.`)
  const stages = await untilEnded(session, key, options).catch((error: unknown) => {
    if (session.signal.aborted)
      session.remark(
        `The run goes on. See it with "parley show ${shellWord(key)}", or end it with "parley abort --run ${shellWord(key)}".`,
      )
    throw error
  })
  const run = await readRun(session, key)
  const stopped =
    stages.find(({ status }) => status === 'FAILED') ?? stages.find(({ status }) => status === 'CANCELLED')
  const last = stopped ? undefined : stages.findLast(({ status }) => status === 'SUCCEEDED')
  const threads = last ? await readStageThreads(session.parley.connection, last.id, session.signal) : []
  const result = threads.flatMap((one) => (one.status === 'COMPLETED' ? (one.result ?? '') : [])).join('\n\n')
  const spent = usageText(run.usage)
  if (spent) session.remark(`Spent: ${spent}.`)
  const branch = await branchOf(key, session.io)
  if (last && branch?.merged === false)
    session.remark(`Its work is on the branch ${branch.name}. Take it with "${mergeHint(key)}".`)
  session.print({ ...run, branch, stages, result: last ? result : null }, (out) => out.text(result))
  if (!stopped) return
  throw new Exit(
    EXIT.unsuccessful,
    `${oneLine(`The stage ${stopped.name} ended as ${stopped.status}. ${stopped.reason ?? ''}`)}\nSee why with "parley show ${shellWord(key)}", and go on with "parley rerun ${shellWord(key)}".`,
  )
}

export async function untilEnded(
  session: Session,
  key: string,
  options: { after: string; input: boolean },
): Promise<Stage[]> {
  const me = await session.parley.me({ signal: session.signal })
  const hints = await hintsFor(session)
  const news = new News(session, key, options.after)
  return linked([session.signal], async (stop) => {
    const desk = new Desk(session, { input: options.input, hints }, (error) => stop.abort(error))
    let said: string[] = []
    try {
      for (let readAt = -Infinity; ; await pause(LOOK_MS, stop.signal)) {
        const changed = await news.read()
        // Lines are held back while a question is on the screen.
        if (!desk.busy) news.print()
        if (!changed && performance.now() - readAt < READ_MS) continue
        readAt = performance.now()
        const stages = await ownStages(session, key)
        if (stages.every(({ finishedAt }) => finishedAt)) {
          await news.read()
          news.print()
          return stages
        }
        const needs = await readNeeds(session, key, me)
        const { pause: held } = await readRun(session, key)
        // What has led to a question is printed before it.
        if (await news.read()) readAt = -Infinity
        if (!desk.busy) {
          news.print()
          const notes = [
            ...needs.absent.map(absenceText),
            ...(held ? [held.explanation, hints.unpause(held, key)] : []),
          ]
          for (const note of notes) if (!said.includes(note)) session.remark(note)
          said = notes
          if (session.err.live && !session.json) session.err.transient(stages.flatMap(progressOf).join(', '))
        }
        desk.update(needs)
      }
    } finally {
      session.err.transient('')
      desk.close()
    }
  })
}

/** The workflow's own, without those that its tasks have started. Inside a task, the run itself ends only after that task. */
async function ownStages(session: Session, key: string): Promise<Stage[]> {
  const stages = (await readStages(session, key)).filter(({ replaced }) => !replaced)
  const own = stages.filter(({ outerThread }) => outerThread?.id === session.scope().threadId)
  return own.length > 0 ? own : stages
}

function progressOf({ name, status, completedCount, taskCount }: Stage): string[] {
  return status === 'RUNNING' ? [`${name}: ${completedCount} of ${taskCount} done`] : []
}

/** The run's events, as lines on standard error. */
class News {
  private readonly unprinted: { at: string; who: string; what: string; text: string }[] = []

  constructor(
    private readonly session: Session,
    private readonly key: string,
    private after: string,
  ) {}

  /** Resolves to whether anything has happened. */
  async read(): Promise<boolean> {
    const { session, key } = this
    let changed = false
    try {
      for (let more = true; more;) {
        const { events } = await session.request(api.RunEventsDocument, { key, after: this.after })
        for (const event of events.nodes) {
          const line = !session.json && lineOf(event)
          if (line) this.unprinted.push({ at: event.at, ...line })
          changed ||= !('message' in event && event.message?.type === 'STATUS')
        }
        this.after = events.cursor
        more = events.hasMore
      }
      return changed
    } catch (error) {
      if (!hasCode(error, 'CURSOR_EXPIRED')) throw error
      this.after = (await session.request(CursorDocument, {})).cursor
      return true
    }
  }

  print(): void {
    for (const { at, who, what, text } of this.unprinted.splice(0))
      this.session.err.row([styled('dim', clockTime(at)), who, tag(what), text], [8, 12, 10])
  }
}

function lineOf(event: Event): { who: string; what: string; text: string } | undefined {
  const { kind } = event
  const { who, what, text } = describeEvent(event)
  if ('stage' in event && event.stage) {
    const { name, reason } = event.stage
    return { who: `[${name}]`, what, text: kind === 'STAGE_FINISHED' ? (reason ?? '') : '' }
  }
  const verdict = 'verdict' in event && event.verdict?.verdict
  if (verdict) return { who: event.actor?.name ?? who, what: verdict === 'ACCEPT' ? 'ACCEPTED' : 'SENT BACK', text }
  if ('thread' in event && kind === 'ATTEMPT_STARTED')
    return { who: event.attempt?.agent.name ?? who, what, text: event.thread?.title ?? '' }
  if ('thread' in event && kind === 'ATTEMPT_ENDED')
    return { who: event.attempt?.agent.name ?? who, what: 'RETRY', text: event.attempt?.error ?? text }
  if (!('task' in event) || (kind !== 'THREAD_CLOSED' && kind !== 'THREAD_STALLED')) return undefined
  // A review that has ended well shows as its verdict.
  if (event.task?.reviewOfId && what === 'COMPLETED') return undefined
  return { who: event.task?.child?.name ?? who, what, text }
}
