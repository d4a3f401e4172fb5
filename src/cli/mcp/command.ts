import type { Command } from 'commander'
import { onAbort } from '../../client/base/signals.js'
import { addConnectionFlags, type ConnectionFlags } from '../session/credentials.js'
import { examples } from '../session/flags.js'
import { Session } from '../session/session.js'
import { usage } from '../terminal/exit.js'
import type { Io } from '../terminal/io.js'
import { watchLines } from './lines.js'

interface Flags extends ConnectionFlags {
  as?: string
}

export function addMcp(program: Command, io: Io): void {
  const command = program
    .command('mcp')
    .description("offer a server's tools to an MCP client, on standard input and output")
    .option('--as <name>', "the agent to act as (default: the token's holder, or with no token the client's name)")
    .addHelpText('after', examples('claude mcp add parley -- parley mcp --as Coder'))
  addConnectionFlags(command).action(async () => {
    const flags = command.optsWithGlobals<Flags>()
    if (flags.as?.trim() === '') throw usage('--as is empty.')
    // The terminal belongs to the MCP client, so nothing can be confirmed there.
    const session = new Session({ ...io, terminal: () => undefined }, flags)
    await serveMcp(session, flags.as).finally(() => session.parley.close())
  })
}

/** Standard output is the protocol's, so all else goes to standard error. Resolves when the client has gone. */
async function serveMcp(session: Session, name: string | undefined): Promise<void> {
  const { io, err } = session
  const [{ serveStdio, StdioServerTransport }, { createServer }, { InexactCalls }, { Seat }] = await Promise.all([
    import('@modelcontextprotocol/server/stdio'),
    import('../../doors/mcp/server.js'),
    import('../../doors/mcp/inexact-calls.js'),
    import('./seat.js'),
  ])
  const seat = new Seat(session, name)
  const inexact = new InexactCalls()
  const input = watchLines(io.stdin, (line) => inexact.read(line))
  const transport = new StdioServerTransport(input, io.stdout)
  // The error's own message can quote the line, which may hold a user's text.
  const onerror = (): void => err.text('A line of input was not an MCP message that can be served, and was skipped.')
  serveStdio(() => createServer(seat.call, inexact), { transport, onerror })
  await new Promise<void>((resolve) => {
    const { onclose } = transport
    transport.onclose = () => {
      onclose?.()
      io.stdin.unpipe()
      resolve()
    }
    onAbort(session.signal, () => void transport.close())
  })
  await seat.leave()
}
