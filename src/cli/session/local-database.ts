// What the commands share that open the server's database themselves. They span workspaces, which no token may do.
import type { Command } from 'commander'
import type { DatabaseLocation } from '../../store/open.js'
import { usage } from '../terminal/exit.js'
import type { Io } from '../terminal/io.js'
import { DATA_DIR_FLAG, findDataFolder } from './data-folder.js'

export interface LocalFlags {
  dataDir?: string
  databaseUrl?: string
  json?: boolean
}

export function addLocalFlags(command: Command): Command {
  return command
    .option(...DATA_DIR_FLAG)
    .option('--database-url <address>', 'file:PATH, if its database is elsewhere (default: DATABASE_URL)')
    .option('--json', 'print JSON')
}

/** Where `parley serve` would find its database, given the same flags and variables. */
export async function findDatabase(command: Command, { env, cwd }: Pick<Io, 'env' | 'cwd'>): Promise<DatabaseLocation> {
  const { dataDir, databaseUrl } = command.opts<LocalFlags>()
  const url = databaseUrl?.trim() ?? (env.DATABASE_URL?.trim() || undefined)
  const { path, old } = findDataFolder(dataDir, { env, cwd })
  if (old && url === undefined)
    throw usage(`There is data in ${old}, so say with --data-dir whether you mean that folder or ${path}.`)
  const { locate } = await import('../../server/config.js')
  return locate(url, path, cwd)
}

/** What to say of a copy of the database that has webhooks. */
export const KEY_NOT_COPIED =
  "Its webhooks are encrypted with a key that it does not hold: PARLEY_SECRET_KEY, or else the file secret-key in the first server's data folder. A server that has another key needs that one in PARLEY_OLD_SECRET_KEY for one start."
