// The questions that are asked again and again.
import { hash } from 'node:crypto'
import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Page } from '../../core/input/paging.js'
import { keyOf } from '../../core/input/text.js'
import { readQuestionRows, readQuestionTexts, type QuestionRow } from '../../store/analytics.js'
import type { Ask } from '../../store/models.js'
import { MAX_KEYS } from '../../store/rows.js'
import type { Analysis } from './analysis.js'
import { pageOfRanked, type RankArgs, type Ranked } from './ranking.js'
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

interface Repeat extends Ranked {
  latest: { id: string; createdAt: number }[]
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
  const read = (): Promise<Repeat[]> => readRepeats(analysis)
  return pageOfRanked(analysis, 'question', args, read, async ({ count, latest }) => {
    const asks = (await Promise.all(latest.map(async ({ id }) => view.find('ask', id)))).filter((ask) => ask !== null)
    const [last] = asks
    return last ? { question: last.question, count, lastAskedAt: last.createdAt, asks } : null
  })
}

async function readRepeats({ view: { call }, selection }: Analysis): Promise<Repeat[]> {
  const seen = new Map<string, Repeat>()
  const repeats: Repeat[] = []
  const broadcasts = new Set<string>()

  function count({ id: askId, createdAt }: QuestionRow, text: string | undefined): void {
    if (text === undefined) return
    const id = fingerprintOf(text)
    const repeat = seen.get(id)
    if (!repeat) return void seen.set(id, { id, count: 1, latest: [{ id: askId, createdAt }] })
    if (++repeat.count === 2) repeats.push(repeat)
    const { latest } = repeat
    const place = latest.findIndex((other) => other.createdAt <= createdAt)
    latest.splice(place < 0 ? latest.length : place, 0, { id: askId, createdAt })
    if (latest.length > EXAMPLES) latest.pop()
  }

  await scan(call, 'Ask', selection, readQuestionRows, async (rows) => {
    const long: QuestionRow[] = []
    for (const row of rows) {
      // A broadcast is one question, however many it goes to.
      if (row.broadcastId !== null && broadcasts.has(row.broadcastId)) continue
      if (row.broadcastId !== null) broadcasts.add(row.broadcastId)
      if (row.text === null) long.push(row)
      else count(row, row.text)
    }
    for (const batch of batchesOf(long)) {
      const ids = batch.map(({ id }) => id)
      const texts = await readQuestionTexts(call.database, ids)
      for (const row of batch) count(row, texts.get(row.id))
      await nextTurn()
    }
  })

  return repeats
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
