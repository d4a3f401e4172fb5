// Reads for an export: a page at a time, bounded by count and by bytes, with a turn for others between pages.
import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Needs } from '../../core/operations/call.js'
import { stepStateOf } from '../../core/work/attempts/step-state.js'
import { inBatches } from '../../store/batches.js'
import { type Ask, type Attachment, type Message, type Note, type Step, type Thread } from '../../store/models.js'
import { sizesOf, sizesOfMessages, sizesOfSteps, type SizedTable } from '../../store/sizes.js'

export type Store = Needs<'reader' | 'database'>

const PAGE_ROWS = 250
export const PAGE_BYTES = 2 * 1024 * 1024

interface Finder<Row> {
  findMany(query: { where: object; orderBy: object; take?: number; select?: { id: true } }): Promise<Row[]>
}

const oldestFirst = { id: 'asc' }

/** The rows that match now, oldest first. Newer ones are left out, so that an export ends however fast they come. */
export async function pagesOf<Row extends { id: string }>(
  store: Store,
  table: SizedTable,
  rows: Finder<Row>,
  where: object,
): Promise<AsyncIterable<Row[]>> {
  const select = { id: true } as const
  const [last] = await rows.findMany({ where, select, orderBy: { id: 'desc' }, take: 1 })
  return (async function* () {
    for (let after: string | undefined = ''; last && after !== undefined;) {
      const range = { AND: [where, { id: { gt: after, lte: last.id } }] }
      const found: Row[] = await rows.findMany({ where: range, select, orderBy: oldestFirst, take: PAGE_ROWS })
      const sizes = await sizesOf(store.database, table, idsOf(found))
      for (const batch of inBatches(sizes, PAGE_BYTES)) {
        const inBatch = {
          AND: [where, { id: { gte: batch[0]!.id, lte: batch.at(-1)!.id } }, { id: { in: idsOf(batch) } }],
        }
        yield await rows.findMany({ where: inBatch, orderBy: oldestFirst })
        await nextTurn()
      }
      after = found[PAGE_ROWS - 1]?.id
    }
  })()
}

export function idsOf(rows: { id: string }[]): string[] {
  return rows.map(({ id }) => id)
}

export interface MessageWithParts {
  message: Message
  ask: Ask | undefined
  attachments: Attachment[]
}

/** The messages that the threads had when they were read, in the order of the threads, which is that of their ids. */
export async function* messagesOf(store: Store, threads: Thread[]): AsyncGenerator<MessageWithParts> {
  const { reader } = store
  const counts = new Map(threads.map(({ id, messageCount }) => [id, messageCount]))
  for (const [threadIds, from, to] of spansOf(threads)) {
    for (const batch of inBatches(await sizesOfMessages(store.database, threadIds, from, to), PAGE_BYTES)) {
      for (let start = 0; start < batch.length; start += 2 * PAGE_ROWS) {
        const ids = idsOf(batch.slice(start, start + 2 * PAGE_ROWS))
        // Deleting a thread takes all at once, so whatever was read before its messages is whole if they are.
        const attachments = await reader.attachment.findMany({
          where: { messageId: { in: ids } },
          orderBy: { id: 'asc' },
        })
        const messages = byId(await reader.message.findMany({ where: { id: { in: ids } } }))
        const askIds = [...messages.values()].flatMap(({ askId }) => askId ?? [])
        const asks = byId(askIds.length > 0 ? await reader.ask.findMany({ where: { id: { in: askIds } } }) : [])
        for (const id of ids) {
          const message = messages.get(id)
          if (!message || message.sequence > counts.get(message.threadId)!) continue
          const ask = asks.get(message.askId ?? '')
          yield {
            message,
            ask: ask?.threadId === message.threadId && ask.messageId !== null ? ask : undefined,
            attachments: attachments.filter(({ messageId }) => messageId === id),
          }
        }
        await nextTurn()
      }
    }
  }
}

/** The steps that had begun when the thread was read, in order. */
export async function* stepsOf(store: Store, thread: Thread): AsyncGenerator<Step> {
  const { count } = stepStateOf(thread)
  for (let after = 0; after < count;) {
    const sizes = await sizesOfSteps(store.database, thread.id, after, count, PAGE_ROWS)
    for (const batch of inBatches(sizes, PAGE_BYTES)) {
      yield* await store.reader.step.findMany({ where: { id: { in: idsOf(batch) } }, orderBy: { sequence: 'asc' } })
      await nextTurn()
    }
    after = sizes.at(-1)?.sequence ?? count
  }
}

/** The notes that the thread had when it was read, in order. */
export async function* notesOf({ reader }: Store, { id, noteCount }: Thread): AsyncGenerator<Note> {
  for (let after = 0; after < (noteCount ?? 0);) {
    const where = { threadId: id, sequence: { gt: after, lte: noteCount! } }
    const notes = await reader.note.findMany({ where, orderBy: { sequence: 'asc' }, take: PAGE_ROWS })
    yield* notes
    after = notes.at(-1)?.sequence ?? noteCount!
  }
}

function byId<Row extends { id: string }>(rows: Row[]): Map<string, Row> {
  return new Map(rows.map((row) => [row.id, row]))
}

/** Short threads share a span of sequences, and a long one takes several. */
function* spansOf(threads: Thread[]): Generator<[threadIds: string[], from: number, to: number]> {
  let shared: Thread[] = []
  let total = 0
  function* flush(): ReturnType<typeof spansOf> {
    if (total > 0) yield [idsOf(shared), 1, Math.max(...shared.map(({ messageCount }) => messageCount))]
    shared = []
    total = 0
  }
  for (const thread of threads) {
    const { id, messageCount } = thread
    if (total + messageCount > PAGE_ROWS) yield* flush()
    if (messageCount <= PAGE_ROWS) {
      shared.push(thread)
      total += messageCount
    } else for (let from = 1; from <= messageCount; from += PAGE_ROWS) yield [[id], from, from + PAGE_ROWS - 1]
  }
  yield* flush()
}
