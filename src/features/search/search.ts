import { prefixOf } from '../../base/ids.js'
import type { LiveCall } from '../../core/events/subscriber.js'
import { idOfName } from '../../core/identity/directory.js'
import { visibleAsks, visibleThreads } from '../../core/identity/visibility.js'
import type { Maybe } from '../../core/input/checks.js'
import { checkPage, toPage, type Page, type PageArgs } from '../../core/input/paging.js'
import { runIdOf } from '../../core/input/run-id.js'
import { cleanText } from '../../core/input/text.js'
import type { Call, Needs } from '../../core/operations/call.js'
import type { Where } from '../../store/find.js'
import type { Ask, Message } from '../../store/models.js'
import { mayHaveMore, TAGS, type Candidate, type Lookup } from '../../store/search-entries.js'
import { bytesIn, lean, withTexts } from '../../store/texts.js'
import { excerptOf, type ExcerptPart } from './excerpt.js'
import { phrasesOf, spansOf, termsFor, type Phrase } from './phrases.js'

export interface SearchFilter {
  kind?: Maybe<'MESSAGE' | 'CONSULTATION'>
  run?: Maybe<string>
  threadId?: Maybe<string>
  from?: Maybe<string>
  since?: Maybe<Date>
  until?: Maybe<Date>
}

/** Its rows are lean. */
export interface Hit {
  message?: Message
  consultation?: Ask
  excerpt: ExcerptPart[]
  cursor: string
}

/** What the caller may see and has asked for. The index's tags only narrow the candidates: this decides. */
interface Scope {
  threads: Where<'Thread'>
  consultations: Where<'Ask'>
  createdAt: { gte?: Date; lt?: Date }
}

const CURSOR = /^-?\d{1,16}\.[a-z]{3}_[0-9a-z]{22}$/
/** Up to this many threads in scope are named to the index. With more, it checks the thread of each match. */
const FEW_THREADS = 300
const MAX_CANDIDATES = 4000
const TEXTS_A_READ = 64
/** About as much text as is split into words without letting other work run. */
const SLICE_BYTES = 32 * 1024

/** The latest look into the index of each workspace. They go one at a time, so that none takes every connection. */
const looks = new Map<string, Promise<unknown>>()

function inTurn<T>(workspaceId: string, look: () => Promise<T>): Promise<T> {
  const result = (looks.get(workspaceId) ?? Promise.resolve()).then(look)
  const forget = (): unknown => looks.get(workspaceId) === done && looks.delete(workspaceId)
  const done: Promise<unknown> = result.then(forget, forget)
  looks.set(workspaceId, done)
  return result
}

/** The messages and consultations that have every phrase of the text, newest first. */
export async function search(
  call: Call & Needs<'database'> & Pick<LiveCall, 'onGone'>,
  args: Pick<PageArgs, 'first' | 'after'> & { text: string; filter?: Maybe<SearchFilter> },
): Promise<Page<Hit>> {
  const paging = checkPage(call.limits, args, CURSOR)
  const phrases = phrasesOf(cleanText(args.text))
  const { scope, lookup } = await prepare(call, phrases, args.filter ?? {})
  const [key, id] = args.after?.split('.') ?? []
  if (id) lookup.after = { key: Number(key), id }

  const wanted = paging.size + 1
  const hits: Hit[] = []
  let over = phrases.length === 0
  const leave = call.onGone(() => (over = true))
  try {
    for (let limit = wanted; !over && hits.length < wanted; limit = Math.min(MAX_CANDIDATES, limit * 4)) {
      const candidates = await inTurn(lookup.workspaceId, async () =>
        over ? [] : call.database.search({ ...lookup, limit }),
      )
      for await (const hit of readHits(call, scope, phrases, candidates, () => over))
        if (hits.push(hit) === wanted) break
      over ||= !mayHaveMore(candidates, limit)
      lookup.after = candidates.at(-1)
    }
  } finally {
    leave()
  }
  return toPage(hits, args, paging, (hit) => hit.cursor)
}

async function prepare(
  call: Call,
  phrases: Phrase[],
  { kind, run, from, since, until, ...filter }: SearchFilter,
): Promise<{ scope: Scope; lookup: Omit<Lookup, 'limit'> }> {
  const { caller } = call
  const runId = run == null ? undefined : runIdOf(caller.workspaceId, run)
  const threadId = filter.threadId == null ? undefined : cleanText(filter.threadId)
  const fromId = await idOfName(call, from)
  const scope: Scope = {
    threads: { ...visibleThreads(caller), runId },
    consultations: { ...visibleAsks(caller), runId, threadId },
    createdAt: { gte: since ?? undefined, lt: until ?? undefined },
  }
  const tags: string[] = []
  if (kind) tags.push(kind === 'MESSAGE' ? TAGS.message : TAGS.consultation)
  if (fromId) tags.push(TAGS.writtenBy(fromId))
  // Only something with an id's form may go into the index's own query language.
  if (threadId !== undefined) tags.push(TAGS.within(/^thr_[0-9a-z]{22}$/.test(threadId) ? threadId : 'nothing'))

  let among: Lookup['among']
  const participantId = caller.kind === 'AGENT' ? caller.id : undefined
  if (participantId || runId) {
    const take = FEW_THREADS + 1
    const threadIds = runId
      ? (await call.reader.thread.findMany({ where: { runId }, select: { id: true }, take })).map(({ id }) => id)
      : (
          await call.reader.participant.findMany({
            where: { actorId: caller.id },
            select: { threadId: true },
            orderBy: { threadId: 'asc' },
            take,
          })
        ).map((one) => one.threadId)
    if (threadIds.length < take) among = { threadIds, tag: TAGS.within(runId ?? caller.id) }
  }
  const range = { since: since?.getTime(), until: until?.getTime(), after: undefined }
  return {
    scope,
    lookup: { workspaceId: caller.workspaceId, tags, ...termsFor(phrases), among, participantId, runId, ...range },
  }
}

function isMessage({ id }: Candidate): boolean {
  return prefixOf(id) === 'msg'
}

/** It has the text of one candidate in memory at a time, apart from short ones. */
async function* readHits(
  call: Call,
  scope: Scope,
  phrases: Phrase[],
  candidates: Candidate[],
  isOver: () => boolean,
): AsyncGenerator<Hit> {
  const pause = (): Promise<void> => call.pacer.turn(call.caller.workspaceId)
  let unpaced = 0
  for (let start = 0; start < candidates.length; start += TEXTS_A_READ) {
    if (start > 0) await pause()
    for (const { parts, ...hit } of await readRows(call, scope, candidates.slice(start, start + TEXTS_A_READ))) {
      if ((unpaced += bytesIn(parts)) > SLICE_BYTES) {
        await pause()
        unpaced = 0
      }
      if (isOver()) return
      const [whole] = await withTexts(call, [parts])
      const text = Object.values(whole!).filter(Boolean).join('\n').normalize('NFC')
      const spans = await spansOf(phrases, text, pause)
      // A piece of a string keeps all of it in memory, and a clone does not.
      if (spans) yield { ...hit, excerpt: structuredClone(excerptOf(text, spans)) }
    }
  }
}

/** The candidates that are in scope, each with the parts of its text. */
async function readRows(
  call: Call,
  { threads, consultations, createdAt }: Scope,
  candidates: Candidate[],
): Promise<(Omit<Hit, 'excerpt'> & { parts: Record<string, string | null | undefined> })[]> {
  const find = lean(call.find)
  const messageIds = { in: candidates.filter(isMessage).map(({ id }) => id) }
  const askIds = { in: candidates.filter((candidate) => !isMessage(candidate)).map(({ id }) => id) }
  const [messages, asks, contexts] = await Promise.all([
    messageIds.in.length > 0 ? find('Message', { where: { id: messageIds, createdAt, thread: threads } }) : [],
    askIds.in.length > 0 ? find('Ask', { where: { ...consultations, id: askIds, createdAt } }) : [],
    askIds.in.length > 0 ? find('Consultation', { where: { id: askIds } }) : [],
  ])
  return candidates.flatMap(({ id, key }) => {
    const message = messages.find((one) => one.id === id)
    const consultation = asks.find((one) => one.id === id)
    const context = contexts.find((one) => one.id === id)?.context
    const parts = { content: message?.content, question: consultation?.question, context, answer: consultation?.answer }
    return message || consultation ? [{ message, consultation, parts, cursor: `${key}.${id}` }] : []
  })
}
