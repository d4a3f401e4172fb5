// A list prints one page, and says how to get more.
import { Option, type Command } from 'commander'
import { whole } from './flags.js'
import type { Session } from './session.js'

export const PAGE_SIZE = 50
/** In one request. */
export const MOST_AT_ONCE = 500

export interface PageFlags {
  limit: number
}

/** The command then has `limit`, which --all makes endless. */
export function paged(command: Command, size = PAGE_SIZE): Command {
  return command
    .option('-n, --limit <count>', 'how many at most', whole(1), size)
    .addOption(new Option('--all', 'every one').implies({ limit: Infinity }))
}

/** Prints the first `limit` of a list, which must have been read further than that if it goes on. */
export function printPage<Item>(
  session: Session,
  list: Item[],
  { limit }: PageFlags,
  show: (page: Item[]) => void,
): void {
  const page = list.slice(0, limit)
  session.print(page, () => show(page))
  if (list.length > limit) noteMore(session, `the first ${limit}`)
}

/** It is said with --json too, so that a program cannot take a page for the whole. */
export function noteMore(session: Session, shown: string, how = 'Raise --limit for more, or pass --all.'): void {
  const message = `These are ${shown}. ${how}`
  if (session.json) session.err.json({ more: true, message }, { compact: true })
  else session.remark(message)
}
