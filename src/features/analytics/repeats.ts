// The questions that are asked again and again.
import { hash } from 'node:crypto'
import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Page } from '../../core/input/paging.js'
import { keyOf } from '../../core/input/text.js'
import { readQuestionRows, readQuestionTexts, type QuestionRow } from '../../store/analytics.js'
import type { Ask } from '../../store/models.js'
import { MAX_KEYS } from '../../store/rows.js'
import type { Analysis } from './analysis.js'
import { visitAll } from './pace.js'
import { pageOfRanked, type RankArgs, type Ranked, type Ranking } from './ranking.js'
import { scan } from './scan.js'

const EXAMPLES = 5
/** How much long text is read and compared before the node does other work. */
const BATCH_BYTES = 512 * 1024

/** All of it goes, not only what is doubled: Korean is spaced in more ways than one. */
const SPACING = /[\s\p{Default_Ignorable_Code_Point}]+/gu
/** Not every mark, since C# is not C. */
const CLOSING = /[\p{Terminal_Punctuation}~]/u

export interface RepeatedQuestion {
  question: string
  count: number
  lastAskedAt: Date
  /** The latest first. */
  asks: Ask[]
}

interface Question {
  id: string
  createdAt: number
  broadcastId: string | null
  fingerprint: string
}

interface Repeat extends Ranked {
  /** Oldest first. */
  asked: Question[]
}

/** The same for texts that differ only in case, spacing, closing punctuation or Unicode form. */
function fingerprintOf(question: string): string {
  const key = keyOf(question).replace(SPACING, '')
  let end = key.length
  while (end > 0 && CLOSING.test(key.charAt(end - 1))) end--
  return hash('sha1', key.slice(0, end))
}

export function repeatedQuestions(analysis: Analysis, args: RankArgs): Promise<Page<RepeatedQuestion>> {
  const { view } = analysis
  const read = async (): Promise<Ranking<Repeat, null>> => ({ groups: await readRepeats(analysis), details: null })
  return pageOfRanked(analysis, 'question', args, read, async ({ count, asked }) => {
    const latest = asked.slice(-EXAMPLES).reverse()
    const asks = (await Promise.all(latest.map(async ({ id }) => view.find('ask', id)))).filter((ask) => ask !== null)
    const [last] = asks
    return last ? { question: last.question, count, lastAskedAt: last.createdAt, asks } : null
  })
}

function readQuestions({ view: { call }, selection }: Analysis): Promise<Question[]> {
  const ofBroadcasts = new Map<string | null, string>()

  async function factsOf(rows: QuestionRow[]): Promise<Question[]> {
    const fingerprints = new Map<string, string>()
    function note({ id, broadcastId }: QuestionRow, text: string | undefined): void {
      if (text === undefined) return
      if (broadcastId === null) fingerprints.set(id, fingerprintOf(text))
      else ofBroadcasts.set(broadcastId, fingerprintOf(text))
    }
    // The asks of a broadcast have one text.
    const distinct = new Map(rows.map((row) => [row.broadcastId ?? row.id, row]))
    const unread = [...distinct.values()].filter(({ broadcastId }) => !ofBroadcasts.has(broadcastId))
    for (const row of unread) note(row, row.text ?? undefined)
    for (const batch of batchesOf(unread.filter(({ text }) => text === null))) {
      const ids = batch.map(({ id }) => id)
      const texts = await readQuestionTexts(call.database, ids)
      for (const row of batch) note(row, texts.get(row.id))
      await nextTurn()
    }
    return rows.flatMap(({ id, createdAt, broadcastId }) => {
      const fingerprint = fingerprints.get(id) ?? ofBroadcasts.get(broadcastId)
      return fingerprint ? [{ id, createdAt, broadcastId, fingerprint }] : []
    })
  }

  return scan(call, selection, { kind: 'questions', table: 'Ask', read: readQuestionRows, factsOf })
}

async function readRepeats(analysis: Analysis): Promise<Repeat[]> {
  const firsts = new Map<string, Question>()
  const repeats = new Map<string, Repeat>()
  const broadcasts = new Set<string>()
  await visitAll(await readQuestions(analysis), (question) => {
    const { fingerprint: id, broadcastId } = question
    // A broadcast is one question, however many it goes to.
    if (broadcastId !== null && broadcasts.has(broadcastId)) return
    if (broadcastId !== null) broadcasts.add(broadcastId)
    const first = firsts.get(id)
    if (!first) return void firsts.set(id, question)
    let repeat = repeats.get(id)
    if (!repeat) repeats.set(id, (repeat = { id, count: 1, asked: [first] }))
    repeat.count = repeat.asked.push(question)
  })
  return [...repeats.values()]
}

function* batchesOf(rows: QuestionRow[]): Generator<QuestionRow[]> {
  let batch: QuestionRow[] = []
  let bytes = 0
  for (const row of rows) {
    batch.push(row)
    bytes += row.bytes
    if (bytes < BATCH_BYTES && batch.length < MAX_KEYS) continue
    yield batch
    batch = []
    bytes = 0
  }
  if (batch.length > 0) yield batch
}
