import type { Command } from 'commander'
import { counted } from '../../client/reports/counted.js'
import { Exit, usage } from '../terminal/exit.js'
import { examples } from '../session/flags.js'
import type { Io } from '../terminal/io.js'
import { addLocalFlags, findDatabase, KEY_NOT_COPIED, type LocalFlags } from '../session/local-database.js'
import { Output } from '../terminal/output.js'

const POSTGRESQL = /^\s*postgres(ql)?:\/\//

const NEXT = `
Start the server with DATABASE_URL set to that address. Tokens, inboxes, cursors and deadlines carry on.
Set PARLEY_AUDIT_LOGS=on for it to go on writing audit logs, which are otherwise off with PostgreSQL.
The SQLite database is left in place, and marked so that no server starts on it by mistake.`

export function addMove(program: Command, io: Io): void {
  const command = program
    .command('move')
    .description("copy a stopped server's SQLite database into an empty PostgreSQL one")
    .argument('<address>', 'postgresql://…, with its password in the address or in PGPASSWORD')
    .addHelpText('after', examples('parley move postgresql://parley@db.example.com/parley'))
  addLocalFlags(command).action(async (address: string) => {
    const { json } = command.optsWithGlobals<LocalFlags>()
    // The address is never quoted back, since it may hold a password.
    if (!POSTGRESQL.test(address)) throw usage('The address to move to must start with postgresql://.')
    // DATABASE_URL may already have been set for the server's next start.
    const env = POSTGRESQL.test(io.env.DATABASE_URL ?? '') ? { ...io.env, DATABASE_URL: undefined } : io.env
    const database = await findDatabase(command, { env, cwd: io.cwd })
    if (database.provider !== 'sqlite') throw usage('--database-url names the SQLite file to move, as file:PATH.')

    const err = new Output(io.stderr, io.env)
    const showsProgress = err.live && !json
    const { moveDatabase } = await import('../../store/move.js')
    const { to, rows } = await moveDatabase(database.path, address.trim(), {
      signal: io.interruption(),
      onProgress(copied, total) {
        if (showsProgress) err.transient(`Copied ${Math.floor((100 * copied) / total)}% of ${counted(total, 'row')}`)
      },
    })
      .catch((error: unknown) => {
        throw error instanceof Exit ? new Exit(error.code, 'The move did not finish, so run it again.') : error
      })
      .finally(() => err.transient(''))

    const out = new Output(io.stdout, io.env)
    if (json) return out.json({ from: database.path, to, rows })
    const total = Object.values(rows).reduce((sum, count) => sum + count, 0)
    const contents = `${counted(rows.Workspace ?? 0, 'workspace')}, ${counted(rows.Message ?? 0, 'message')}`
    out.line(`Moved ${database.path} to ${to}: ${contents}, ${counted(total, 'row')} in all. The counts agree.`)
    if (rows.Webhook) out.line(KEY_NOT_COPIED)
    out.line(NEXT)
  })
}
