import type { Command } from 'commander'
import { Connection } from '../../client/connection/connection.js'
import { InexactCalls } from '../../doors/mcp/inexact-calls.js'
import { addConnectionFlags, findCredentials, type ConnectionFlags } from '../session/credentials.js'
import { examples } from '../session/flags.js'
import type { Io } from '../terminal/io.js'
import { Output } from '../terminal/output.js'
import { watchLines } from './lines.js'

export function addMcp(program: Command, io: Io): void {
  addConnectionFlags(program.command('mcp'))
    .description("offer a server's tools to an MCP client, on standard input and output")
    .addHelpText('after', examples('claude mcp add parley --env PARLEY_TOKEN=… -- parley mcp'))
    .action((_flags, command: Command) => serveMcp(command.optsWithGlobals<ConnectionFlags>(), io))
}

/** Standard output is the protocol's, so all else goes to standard error. Resolves when the client has gone. */
async function serveMcp(flags: ConnectionFlags, io: Io): Promise<void> {
  const { source, ...credentials } = findCredentials(flags, io)
  const { url, token } = new Connection(credentials)
  const err = new Output(io.stderr, io.env)
  if (source !== '--token' && source !== 'PARLEY_TOKEN')
    err.text(`The model will act as the admin, by the token from ${source}. Set PARLEY_TOKEN to make it an agent.`)

  const [{ serveStdio, StdioServerTransport }, { createServer }, { createRelay }] = await Promise.all([
    import('@modelcontextprotocol/server/stdio'),
    import('../../doors/mcp/server.js'),
    import('./relay.js'),
  ])
  const relay = await createRelay(url, token)
  const inexact = new InexactCalls()
  const input = watchLines(io.stdin, (line) => inexact.read(line))
  const transport = new StdioServerTransport(input, io.stdout)
  // The error's own message can quote the line, which may hold a user's text.
  const onerror = (): void => err.text('A line of input was not an MCP message that can be served, and was skipped.')
  serveStdio(() => createServer(relay, inexact), { transport, onerror })
  await new Promise<void>((resolve) => {
    const { onclose } = transport
    transport.onclose = () => {
      onclose?.()
      io.stdin.unpipe()
      resolve()
    }
  })
}
