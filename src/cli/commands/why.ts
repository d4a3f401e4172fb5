import type { Command } from 'commander'
import { allPages } from '../../client/connection/reading.js'
import { placeInQueue } from '../../client/reports/queue.js'
import { examples } from '../session/flags.js'
import * as api from '../generated/operations.js'
import { hintsFor, pauseLines, type Hints } from '../session/hints.js'
import { noteMore, paged, type PageFlags } from '../session/lists.js'
import type { Io } from '../terminal/io.js'
import { act, type Session } from '../session/session.js'
import { describeAttempt } from '../terminal/events.js'
import { styled, type Output } from '../terminal/output.js'
import { duration, oneLine, relative, shorten } from '../terminal/text.js'

type Wait = api.WaitsQuery['waits']['nodes'][number]
/** A wait, with those that hold it up in their turn. */
type Chain = Wait & { id: string; because: Chain[] }

const NEXT: Record<Wait['next'], string> = {
  ESCALATE: 'goes to people',
  EXPIRE: 'expires',
  STALL: 'is flagged as stalled',
  TIMEOUT: 'times out',
  START_STAGE: 'starts',
  FINISH_STAGE: 'finishes',
  REQUEUE: 'is tried again',
  RESUME: 'waits for the pause to end',
}

export function addWhy(program: Command, io: Io): void {
  const command = program
    .command('why')
    .description('print who waits on whom, since when, and what happens next')
    .argument('[subject]', 'a thread, or the name of whoever is waiting (default: everything)')
    .option('--waiting-on <name>', 'only what waits on this agent or person')
    .option('--run <key>', "one run's")
    .addHelpText('after', examples('parley why', 'parley why Architect', 'parley why --waiting-on Security'))
  type Flags = PageFlags & { waitingOn?: string; run?: string }
  act(paged(command), io, async (session, { waitingOn, run, limit }: Flags, subject: string | undefined) => {
    const id = subject !== undefined && /^(thr|ask|stg)_/.test(subject) ? subject : undefined
    const threadId = id && (await session.parley.thread(id, session)).id
    const picked = await readWaits(session, { threadId, waiter: id ? undefined : subject, waitingOn, run })
    const all = picked.length > 0 && (subject ?? waitingOn) !== undefined ? await readWaits(session, { run }) : picked
    const room = { left: limit }
    const chains = firstOf(chainsOf(all, new Set(picked.map(idOf))), room)
    const hints = await hintsFor(session)
    session.print(chains, (out) => {
      if (chains.length === 0) out.line('Nobody is waiting.')
      for (const chain of chains) printChain(out, hints, chain, '', '')
    })
    if (room.left < 0) noteMore(session, `the first ${limit} waits`)
  })
}

/** As many waits as there is room for, in the order in which they are printed. The room goes below 0 if any is left out. */
function firstOf(chains: Chain[], room: { left: number }): Chain[] {
  return chains.flatMap((chain) => (room.left-- > 0 ? [{ ...chain, because: firstOf(chain.because, room) }] : []))
}

function readWaits(session: Session, filter: api.WaitFilter): Promise<Wait[]> {
  return allPages(async (after) => (await session.request(api.WaitsDocument, { filter, after })).waits)
}

function idOf({ ask, stage, thread }: Wait): string {
  return (ask ?? stage ?? thread)?.id ?? ''
}

/** Starts at the picked waits. Each wait hangs under the nearest one that it serves. */
function chainsOf(waits: Wait[], picked: Set<string>): Chain[] {
  const chains = new Map(waits.map((wait): [string, Chain] => [idOf(wait), { id: idOf(wait), ...wait, because: [] }]))
  const roots: Chain[] = []
  for (const chain of chains.values()) {
    const { ask, stage, thread } = chain
    const served = ask ? [ask.causedBy, thread] : stage ? [stage.outerThread] : [thread?.stage, thread?.outerThread]
    const above = served.map((one) => one && chains.get(one.id)).find(Boolean)
    ;(above?.because ?? roots).push(chain)
  }
  const topmost = (chain: Chain): Chain[] => (picked.has(chain.id) ? [chain] : chain.because.flatMap(topmost))
  return roots.flatMap(topmost)
}

function printChain(out: Output, hints: Hints, chain: Chain, branch: string, trunk: string): void {
  const { id, kind, ask, stage, thread, waiter, waitingOn, because } = chain
  const whom = stage
    ? `the stage ${stage.name}`
    : (waitingOn?.name ?? (ask?.status === 'OPEN' ? 'any participant' : 'a person'))
  const purpose = {
    ASK: ask?.needsApproval ? ' to approve' : ' to answer',
    THREAD: thread?.state === 'QUEUED' && waitingOn?.__typename === 'Agent' ? ' to start' : ' to finish',
    REVIEW: ' to review',
    STAGE: '',
  }[kind]
  const subject = stage
    ? `Tasks completed: ${stage.completedCount}, of ${stage.quorum} needed`
    : (ask?.question ?? thread?.title ?? '')
  const seen = stage ? '' : chain.seenAt ? ', seen' : ', not yet seen'
  const when = chain.nextAt ? relative(chain.nextAt) : 'after the work that it depends on'
  const next = chain.next === 'RESUME' ? NEXT.RESUME : `${NEXT[chain.next]} ${when}`
  const margin = `${trunk}${because.length > 0 ? '│' : ' '}  `

  out.line(
    styled('dim', branch),
    styled('bold', oneLine(`${waiter.name} waits for ${whom}${purpose}`)),
    '  ',
    styled('dim', id),
  )
  const room = Math.max(24, Math.min(200, out.columns - margin.length))
  out.line(styled('dim', margin), shorten(oneLine(subject), room))
  if (thread && (kind === 'THREAD' || kind === 'REVIEW')) {
    for (const line of standingOf(thread)) out.line(styled('dim', margin + shorten(oneLine(line), 200)))
    for (const line of pauseLines(thread, hints)) out.line(styled('dim', margin), styled('yellow', oneLine(line)))
  }
  if (stage?.pause) out.line(styled('dim', margin), styled('yellow', oneLine(stage.pause.explanation)))
  out.line(styled('dim', `${margin}For ${duration(Date.now() - Date.parse(chain.since))}${seen}. It ${next}.`))
  because.forEach((cause, i) => {
    const last = i === because.length - 1
    printChain(out, hints, cause, trunk + (last ? '└─ ' : '├─ '), trunk + (last ? '   ' : '│  '))
  })
}

/** A task's attempts so far, and then why none is running. */
function standingOf(thread: api.StandingFragment & api.HeldFragment): string[] {
  const queued = thread.notBefore ? 'It is put off.' : placeInQueue(thread)
  const held = thread.state === 'WAITING' ? `${thread.child?.name} is itself waiting.` : queued
  return [...thread.attempts.map(describeAttempt), ...(held ? [held] : [])]
}
