import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { ignoring } from '../../client/base/errors.js'
import { Parley } from '../../client/parley.js'
import { linked } from '../../client/base/signals.js'
import type { Ask } from '../../client/base/types.js'
import { newSecret } from '../../core/identity/tokens.js'
import { readConfig } from '../../server/config.js'
import { startServer } from '../../server/server.js'
import { signInLink } from '../../server/sign-in-link.js'
import type { Io } from '../terminal/io.js'
import { describeEvent, tag } from '../terminal/events.js'
import { Output, styled } from '../terminal/output.js'
import { Prompter } from '../terminal/prompter.js'
import type { DemoFlags } from './command.js'
import { startTeam } from './team.js'

export async function runDemo(flags: DemoFlags, io: Io, signal: AbortSignal): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'parley-demo-'))
  const token = newSecret()
  try {
    // None of the caller's settings: DATABASE_URL would put the team into a real database.
    const server = await startServer(
      readConfig({
        PORT: String(flags.port),
        PARLEY_DATA_DIR: folder,
        PARLEY_ADMIN_TOKEN: token,
        PARLEY_LOG_LEVEL: 'error',
      }),
    )
    const admin = new Parley({ url: server.url, token })
    try {
      const link = await signInLink(server)
      await linked([signal], (stop) => perform(admin, link, flags, io, stop.signal))
    } finally {
      admin.close()
      await server.close()
    }
  } catch (error) {
    // Ctrl-C is the usual way to leave.
    if (!signal.aborted) throw error
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}

function banner(url: string, token: string, link: string): string {
  return `The Parley demo is ready at ${url}

Its agents are scripted: no model is running. The server is real, and its data is deleted when it stops.

  Dashboard  ${link}
  GraphQL    ${url}/graphql

To join in from another terminal:

  export PARLEY_URL=${url} PARLEY_TOKEN=${token}
  parley why   # in a checkout, "npm link" gives you the command`
}

async function perform(admin: Parley, link: string, flags: DemoFlags, io: Io, signal: AbortSignal): Promise<void> {
  const { url, token } = admin.connection
  const out = new Output(io.stdout, io.env)
  const prompter = new Prompter(io, new Output(io.stderr, io.env))
  const decided = new AbortController()
  const decide = async (ask: Ask): Promise<void> => {
    const reply = await prompter.ask(ask, decided.signal).catch(() => undefined)
    if (reply) await admin.answer(ask, reply).catch(ignoring('CONFLICT', 'STOPPED'))
  }
  if (flags.json) out.json({ url, token, link }, { compact: true })
  else out.line(banner(url, token, link))

  const team = await startTeam(admin, { pace: flags.pace })
  try {
    let approvalId: string | undefined
    for await (const event of admin.events({ after: team.cursor, signal })) {
      const { kind, ask, message } = event
      const narration = message?.metadata as { heading?: string; last?: boolean } | null | undefined
      if (kind === 'ASK_RESOLVED' && ask?.id === approvalId) decided.abort()
      if (flags.json) out.json(event, { compact: true })
      else if (message?.threadId === team.conversationId && narration?.heading) {
        out.line('\n', styled('bold', narration.heading))
        out.line(message.content.slice(message.content.indexOf('\n')).trim(), '\n')
      } else if (
        !/^(THREAD_CREATED|ATTEMPT_STARTED|THREAD_CLOSED|ASK_ESCALATED)$/.test(kind) &&
        !(ask?.__typename === 'Question')
      ) {
        const { who, what, text } = describeEvent(event)
        out.row([who, tag(what), text], [20, 12])
      }
      if (kind === 'CONSULTATION_OPENED' && ask?.needsApproval && !approvalId) {
        approvalId = ask.id
        void decide(ask)
      }
      const over = narration?.last || (kind === 'THREAD_CLOSED' && event.threadId === team.conversationId)
      if (over && flags.exit) return void (await team.finished)
      if (narration?.last && !flags.json) out.line(styled('dim', 'The server is still up. Ctrl-C stops it.'))
    }
  } finally {
    decided.abort()
    prompter.close()
    await team.close()
  }
}
