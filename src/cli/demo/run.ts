// The demo is `parley up` and `parley run` on the `feature` template, with a scripted program for each agent.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { linked } from '../../client/base/signals.js'
import { CursorDocument } from '../../client/generated/operations.js'
import { newSecret } from '../../core/identity/tokens.js'
import { readConfig } from '../../server/config.js'
import { startServer } from '../../server/server.js'
import { signInLink } from '../../server/sign-in-link.js'
import { startRun } from '../commands/run-start.js'
import { runTeam } from '../commands/up-team.js'
import * as api from '../generated/operations.js'
import { untilEnded } from '../runs/follow.js'
import { showRun } from '../runs/report.js'
import { PAGE_SIZE } from '../session/lists.js'
import { withSession, type Session } from '../session/session.js'
import { findTeamFile } from '../team/file.js'
import { TEMPLATES } from '../team/templates.js'
import type { Io } from '../terminal/io.js'
import { styled } from '../terminal/output.js'
import { StepPrinter } from '../terminal/steps.js'
import type { DemoFlags } from './command.js'
import { GOAL, PARTS } from './content.js'
import { packageFile } from '../../runner/package.js'

const AGENT = packageFile('dist/cli/demo/agent.js')
const RUN = 'scripted-demo'

export async function runDemo(flags: DemoFlags, io: Io, signal: AbortSignal): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'parley-demo-'))
  const [cwd, dataDir] = [join(folder, 'project'), join(folder, 'data')]
  const token = newSecret()
  try {
    const command = `command: ${JSON.stringify([process.execPath, AGENT, String(flags.pace)])}`
    const cast = (): string[] => [command, 'description: Scripted. No model is running.']
    mkdirSync(cwd)
    writeFileSync(join(cwd, 'parley.yaml'), TEMPLATES.feature(cast, cast()))
    // None of the caller's settings: DATABASE_URL would put the team into a real database.
    const settings = { PORT: String(flags.port), PARLEY_DATA_DIR: dataDir, PARLEY_ADMIN_TOKEN: token }
    const server = await startServer(readConfig({ ...settings, PARLEY_LOG_LEVEL: 'error' }))
    try {
      const link = await signInLink(server)
      const { PATH, TERM, NO_COLOR } = io.env
      const env = { PATH, TERM, NO_COLOR, TMPDIR: folder, PARLEY_DATA_DIR: dataDir }
      await linked([signal], (stop) =>
        withSession(
          { ...io, cwd, env, interruption: () => stop.signal },
          { url: server.url, token, json: flags.json },
          (session) => perform(session, link, flags, stop),
        ),
      )
    } finally {
      await server.close()
    }
  } catch (error) {
    // Ctrl-C is the usual way to leave.
    if (!signal.aborted) throw error
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}

async function perform(session: Session, link: string, flags: DemoFlags, stop: AbortController): Promise<void> {
  const { url, token } = session.credentials
  const file = findTeamFile(session.io, undefined)!
  if (session.json) session.out.json({ url, token, link }, { compact: true })
  else
    session.out.line(`The Parley demo is ready at ${url}

Its agents are scripted: no model is running, and their costs are made up. The server is real, and its data is deleted when it stops.

  Dashboard  ${link}
  GraphQL    ${url}/graphql
  Team       ${file.path}

To join in from another terminal:

  export PARLEY_URL=${url} PARLEY_TOKEN=${token}
  parley show ${RUN}   # in a checkout, "npm link" gives you the command

The team plans a feature, builds its three parts side by side, and assesses it. One part is sent back by its
reviewer, and another fails and is tried again. The last stage waits for your approval.
`)
  let failure: { error: unknown } | undefined
  const onReady = (): void =>
    void tell(session, flags).then(
      () => flags.exit && stop.abort(),
      (error: unknown) => {
        if (!stop.signal.aborted) failure = { error }
        stop.abort()
      },
    )
  await runTeam(session, file, { onReady, quiet: true })
  if (failure) throw failure.error
}

async function tell(session: Session, flags: DemoFlags): Promise<void> {
  const { out, json } = session
  const { cursor: after } = await session.request(CursorDocument, {})
  await startRun(session, 'feature', { inputs: { goal: GOAL }, run: RUN })
  await Promise.all([untilEnded(session, RUN, { after, input: true }), json && printEvents(session, after, flags)])
  if (json) return

  const { threads } = await session.request(api.RunTasksDocument, { key: RUN })
  const id = threads.nodes.find(({ title }) => title === PARTS.meter.task)?.id
  if (id) {
    out.line('\n', styled('bold', `$ parley logs ${id}`))
    const printer = new StepPrinter(out, false)
    for (const step of (await session.request(api.LoggedStepsDocument, { id })).thread?.steps.nodes ?? [])
      printer.print(step)
  }
  out.line('\n', styled('bold', `$ parley show ${RUN}`))
  await showRun(session, RUN, PAGE_SIZE)
  out.line('\nFor a team of your own, run "parley init" in your project.')
  if (!flags.exit) out.line(styled('dim', 'The server is still up. Ctrl-C stops it.'))
}

async function printEvents({ parley, out, signal }: Session, after: string, { exit }: DemoFlags): Promise<void> {
  for await (const event of parley.events({ after, signal })) {
    out.json(event, { compact: true })
    if (exit && event.kind === 'STAGE_FINISHED' && event.stage?.name === 'ship') return
  }
}
