// What the commands share that open the server's database themselves. They span workspaces, which no token may do.
import { resolve } from 'node:path'
import type { Command } from 'commander'
import { DEFAULT_DATA_DIR } from '../../base/token-file.js'
import type { DatabaseLocation } from '../../store/open.js'
import { usage } from '../terminal/exit.js'
import type { Io } from '../terminal/io.js'

export interface LocalFlags {
  dataDir?: string
  databaseUrl?: string
  json?: boolean
}

export function addLocalFlags(command: Command): Command {
  return command
    .option('--data-dir <folder>', `the server's data folder (default: PARLEY_DATA_DIR, or ${DEFAULT_DATA_DIR})`)
    .option('--database-url <address>', 'file:PATH, if its database is elsewhere (default: DATABASE_URL)')
    .option('--json', 'print JSON')
}

/** Where `parley serve` would find its database, given the same flags and variables. */
export async function findDatabase(command: Command, { env, cwd }: Pick<Io, 'env' | 'cwd'>): Promise<DatabaseLocation> {
  const { dataDir, databaseUrl } = command.opts<LocalFlags>()
  // An unset shell variable must not turn into another database.
  if (dataDir?.trim() === '') throw usage('--data-dir is empty.')
  const { locate } = await import('../../server/config.js')
  const folder = resolve(cwd, dataDir ?? (env.PARLEY_DATA_DIR?.trim() || DEFAULT_DATA_DIR))
  return locate(databaseUrl?.trim() ?? (env.DATABASE_URL?.trim() || undefined), folder, cwd)
}
