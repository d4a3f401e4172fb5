import { setImmediate as nextTurn } from 'node:timers/promises'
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
import type { Ask, Message, Prisma } from '../../store/models.js'
import { mayHaveMore, TAGS, type Candidate, type Lookup } from '../../store/search-entries.js'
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

export interface Hit {
  message?: Message
  consultation?: Ask
  excerpt: ExcerptPart[]
  cursor: string
}

/** What the caller may see and has asked for. The index's tags only narrow the candidates: this decides. */
interface Scope {
  threads: Where<'Thread'>
  consultations: Prisma.AskWhereInput
  createdAt: { gte?: Date; lt?: Date }
}

const CURSOR = /^-?\d{1,16}\.[a-z]{3}_[0-9a-z]{22}$/
/** Up to this many threads in scope are named to the index. With more, it checks the thread of each match. */
const FEW_THREADS = 300
const MAX_CANDIDATES = 4000
const TEXTS_A_READ = 64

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
      const candidates = await call.database.search({ ...lookup, limit })
      for (let i = 0; i < candidates.length && hits.length < wanted; i += TEXTS_A_READ) {
        hits.push(...(await readHits(call, scope, phrases, candidates.slice(i, i + TEXTS_A_READ))))
        await nextTurn()
      }
      over ||= !mayHaveMore(candidates, limit)
      lookup.after = candidates.at(-1)
      await nextTurn()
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
  const { terms, prefixes } = termsFor(phrases)
  if (kind) terms.push(kind === 'MESSAGE' ? TAGS.message : TAGS.consultation)
  if (fromId) terms.push(TAGS.writtenBy(fromId))
  // Only something with an id's form may go into the index's own query language.
  if (threadId !== undefined) terms.push(TAGS.within(/^thr_[0-9a-z]{22}$/.test(threadId) ? threadId : 'nothing'))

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
  return { scope, lookup: { workspaceId: caller.workspaceId, terms, prefixes, among, participantId, runId, ...range } }
}

function isMessage({ id }: Candidate): boolean {
  return prefixOf(id) === 'msg'
}

async function readHits(
  { find, reader }: Call,
  scope: Scope,
  phrases: Phrase[],
  candidates: Candidate[],
): Promise<Hit[]> {
  const { createdAt } = scope
  const messageIds = candidates.filter(isMessage).map(({ id }) => id)
  const askIds = candidates.filter((candidate) => !isMessage(candidate)).map(({ id }) => id)
  const [messages, consultations] = await Promise.all([
    messageIds.length > 0
      ? find('Message', {
          where: { id: { in: messageIds }, createdAt, thread: scope.threads },
        })
      : [],
    askIds.length > 0
      ? reader.ask.findMany({
          where: { ...scope.consultations, id: { in: askIds }, createdAt },
          include: { consultation: true },
        })
      : [],
  ])
  const hits: Hit[] = []
  for (const { id, key } of candidates) {
    const message = messages.find((one) => one.id === id)
    const consultation = consultations.find((one) => one.id === id)
    const parts = [message?.content, consultation?.question, consultation?.consultation?.context, consultation?.answer]
    const text = parts.filter(Boolean).join('\n').normalize('NFC')
    const spans = spansOf(phrases, text)
    if (spans.every((found) => found.length > 0))
      hits.push({ message, consultation, excerpt: excerptOf(text, spans.flat()), cursor: `${key}.${id}` })
    if (text.length > 10_000) await nextTurn()
  }
  return hits
}
