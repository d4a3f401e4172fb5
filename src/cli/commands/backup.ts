import { resolve } from 'node:path'
import type { Command } from 'commander'
import { counted } from '../../client/reports/counted.js'
import type { Backup } from '../../store/backup.js'
import { EXIT, Exit, usage } from '../terminal/exit.js'
import { examples } from '../session/flags.js'
import type { Io } from '../terminal/io.js'
import { addLocalFlags, findDatabase, KEY_NOT_COPIED, type LocalFlags } from '../session/local-database.js'
import { Output } from '../terminal/output.js'

const USE_PG_DUMP =
  'This command copies SQLite, and the database is PostgreSQL, so use: pg_dump --format=custom --file=backup.dump "$DATABASE_URL"'
const USE_PG_RESTORE =
  'This command restores SQLite, and the database is PostgreSQL, so use an empty database and: pg_restore --no-owner --dbname="$DATABASE_URL" backup.dump'

function contentsOf({ workspaces, messages, bytes }: Backup): string {
  return `${counted(workspaces, 'workspace')}, ${counted(messages, 'message')}, ${(bytes / 2 ** 20).toFixed(1)} MiB`
}

export function addBackup(program: Command, io: Io): void {
  const command = program
    .command('backup')
    .description("copy this machine's SQLite database, also while its server runs")
    .argument('<file>', 'the file to write')
    .option('--force', 'replace that file if it exists')
    .addHelpText(
      'after',
      examples('parley backup backup.db', 'parley backup --data-dir /srv/parley --force nightly.db'),
    )
  addLocalFlags(command).action(async (name: string) => {
    const { force = false, json } = command.optsWithGlobals<LocalFlags & { force?: boolean }>()
    if (name === '' || name === '-' || /[\\/]$/.test(name)) throw usage('Give the name of the file to write.')
    const database = await findDatabase(command, io)
    if (database.provider !== 'sqlite') throw new Exit(EXIT.refused, USE_PG_DUMP)
    const file = resolve(io.cwd, name)
    const { backUp } = await import('../../store/backup.js')
    const backup = await backUp(database.path, file, { overwrite: force, signal: io.interruption() })

    const out = new Output(io.stdout, io.env)
    if (json) return out.json({ from: database.path, to: file, ...backup })
    out.line(`Backed up ${database.path} to ${file}, and checked the copy: ${contentsOf(backup)}.`)
    if (backup.webhooks > 0) out.line(KEY_NOT_COPIED)
  })
}

export function addRestore(program: Command, io: Io): void {
  const command = program
    .command('restore')
    .description("put a backup in the place of a stopped server's SQLite database, and keep that beside it")
    .argument('<file>', 'a file that "parley backup" wrote')
    .addHelpText('after', examples('parley restore backup.db', 'parley restore --data-dir /srv/parley nightly.db'))
  addLocalFlags(command).action(async (name: string) => {
    const database = await findDatabase(command, io)
    if (database.provider !== 'sqlite') throw new Exit(EXIT.refused, USE_PG_RESTORE)
    const file = resolve(io.cwd, name)
    const { restore } = await import('../../store/restore.js')
    const restored = await restore(file, database.path, io.interruption())

    const out = new Output(io.stdout, io.env)
    if (command.optsWithGlobals<LocalFlags>().json) return out.json({ from: file, to: database.path, ...restored })
    out.line(`Restored ${file} to ${database.path}: ${contentsOf(restored)}.`)
    if (restored.kept) out.line(`The database that was there is now ${restored.kept}. Restore that to go back.`)
    if (restored.revoked === null) out.line('Revoke again any tokens that were revoked after the backup.')
    else if (restored.revoked > 0)
      out.line(`What was revoked after the backup stays revoked: ${counted(restored.revoked, 'token')}.`)
    if (restored.webhooks > 0) out.line(KEY_NOT_COPIED)
  })
}
