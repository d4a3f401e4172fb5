// Decides where each list of an answer ends, so that all of them together keep to one budget.
import type { ResponsePath } from 'graphql'

/** What an entry of a list is taken to weigh without its text, in the answer and as a row. */
export const ENTRY_BYTES = 400

export interface Weighed {
  path: ResponsePath
  bytes: number
}

/** A list that may end early, because its reader has a way to get the rest. */
export interface Shortenable {
  readonly length: number
  readonly entryBytes: number
  /** An entry's place in the order in which they are kept. */
  rankOf(index: number): number
  /** Told how many entries stay, if not all do. */
  keep?(length: number): void
}

/** A list that is kept from its start. */
export function fromStart(length: number, keep?: Shortenable['keep']): Shortenable {
  return { length, entryBytes: ENTRY_BYTES, rankOf: (index) => index, keep }
}

/** The answer as a whole, or an entry of a list, without the lists inside it. */
interface Part<T> {
  bytes: number
  texts: T[]
  lists: Set<Shortenable>
}

interface Fitted<T> {
  bytes: number
  kept: T[]
  /** Of the lists that end early. */
  lengths: Map<Shortenable, number>
}

/** Keeps entries in order, each with all that fits inside it. Every list keeps its first, so that paging always moves on. */
export function fit<T extends Weighed>(
  texts: T[],
  lists: { path: ResponsePath; list: Shortenable }[],
  budget: number,
): Fitted<T> {
  const fitted: Fitted<T> = { bytes: 0, kept: [], lengths: new Map() }
  let total = 0
  for (const { bytes } of texts) total += bytes
  for (const { list } of lists) total += list.length * list.entryBytes
  if (total <= budget) return { ...fitted, bytes: total, kept: texts }

  const part = (bytes: number): Part<T> => ({ bytes, texts: [], lists: new Set() })
  const root = part(0)
  const listAt = new Map(lists.map(({ path, list }) => [path, list]))
  const entries = new Map(lists.map(({ list }) => [list, Array.from({ length: list.length }, () => part(0))]))
  function partAt(path: ResponsePath): Part<T> {
    for (let at = path; at.prev; at = at.prev) {
      const list = listAt.get(at.prev)
      if (list) return entries.get(list)![list.rankOf(at.key as number)]!
    }
    return root
  }
  for (const { path, list } of lists) {
    partAt(path).lists.add(list)
    for (const entry of entries.get(list)!) entry.bytes += list.entryBytes
  }
  for (const text of texts) {
    const owner = partAt(text.path)
    owner.bytes += text.bytes
    owner.texts.push(text)
  }

  function least({ bytes, lists }: Part<T>): number {
    for (const list of lists) if (list.length > 0) bytes += least(entries.get(list)![0]!)
    return bytes
  }
  /** `fitted.bytes` already counts the least that the part can be. */
  function widen({ texts, lists }: Part<T>): void {
    for (const text of texts) fitted.kept.push(text)
    for (const list of lists) {
      for (const [rank, entry] of entries.get(list)!.entries()) {
        const more = rank === 0 ? 0 : least(entry)
        if (rank > 0 && fitted.bytes + more > budget) {
          fitted.lengths.set(list, rank)
          break
        }
        fitted.bytes += more
        widen(entry)
      }
    }
  }
  fitted.bytes = least(root)
  widen(root)
  return fitted
}
