import type { Command } from 'commander'
import { examples } from '../session/flags.js'
import * as api from '../generated/operations.js'
import type { Io } from '../terminal/io.js'
import { act } from '../session/session.js'

export function addDelete(program: Command, io: Io): void {
  const remove = program
    .command('delete')
    .description("erase closed threads' text and attachments from the database and the audit logs")
    .argument('<thread...>', "the threads' ids")
    .addHelpText('after', examples('parley delete thr_… thr_…'))
  act(remove, io, async (session, _flags, ids: string[]) => {
    const deleted = [...new Set(ids)]
    for (const threadId of deleted) {
      await session.request(api.DeleteThreadDocument, { input: { threadId } })
      if (!session.json) session.out.line(`Deleted ${threadId}.`)
    }
    session.print({ deleted }, () => {})
  })
}
