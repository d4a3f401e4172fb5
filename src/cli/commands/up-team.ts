// Puts a team on a server, and runs its workers.
import { once } from 'node:events'
import { hasCode } from '../../client/base/errors.js'
import { linked } from '../../client/base/signals.js'
import { allPages } from '../../client/connection/reading.js'
import { counted } from '../../client/reports/counted.js'
import type { Problem } from '../../protocol/workflows/problems.js'
import * as api from '../generated/operations.js'
import { findDataFolder } from '../session/data-folder.js'
import type { Session } from '../session/session.js'
import { among, Claims } from '../team/claims.js'
import type { TeamFile } from '../team/file.js'
import { strangers, type Member } from '../team/shape.js'
import { EXIT, Exit, failureOf } from '../terminal/exit.js'
import { relative } from '../terminal/text.js'
import { GRACE_SECONDS, prepareWorker, type Shift, type WorkFlags } from './work.js'

export async function refuseStrangers(session: Session, file: TeamFile): Promise<void> {
  const agents = await session.parley.findAgents({ signal: session.signal })
  const people = await allPages(async (after) => (await session.request(api.PeopleDocument, { after })).people)
  const isOwn = among(Object.keys(file.agents))
  file.refuse(
    strangers(file, {
      names: [...agents, ...people].map(({ name }) => name),
      capabilities: agents.flatMap(({ name, capabilities }) =>
        isOwn(name) ? [] : capabilities.map((one) => one.name),
      ),
    }),
  )
  const isPerson = among(people.map(({ name }) => name))
  const message = 'A person has this name. Give the agent another.'
  file.refuse(Object.keys(file.agents).flatMap((name) => (isPerson(name) ? { path: ['agents', name], message } : [])))
}

/** Resolves when the session's signal has aborted, and every worker has handed its tasks back. */
export async function runTeam(
  session: Session,
  file: TeamFile,
  { onReady = () => announce(session, file), quiet = false }: { onReady?: () => void; quiet?: boolean } = {},
): Promise<void> {
  await refuseStrangers(session, file)
  const claims = await claimsOf(session, file)
  const workers: ((shift: Shift) => Promise<void>)[] = []
  for (const [name, member] of Object.entries(file.agents)) {
    const words = member.args ?? member.acp ?? member.command ?? []
    workers.push(await prepareWorker(session, flagsOf(name, member), words).catch(blaming(name)))
  }
  await saveWorkflows(session, file, claims, quiet)

  await linked([session.signal], async (stop) => {
    let starting = workers.length
    if (starting === 0) onReady()
    const shift: Shift = {
      signal: stop.signal,
      report: quiet ? 'nothing' : 'with names',
      onReady: () => void (--starting === 0 && onReady()),
    }
    await Promise.all(
      workers.map((work) =>
        work(shift).catch((error: unknown) => {
          // Once the team is at work, one agent that is retired takes nobody else with it.
          if (starting > 0 || !(error instanceof Exit)) stop.abort(error)
          else if (!stop.signal.aborted) session.remark(error.message)
        }),
      ),
    )
    if (!stop.signal.aborted) await once(stop.signal, 'abort')
    if (!session.signal.aborted) throw stop.signal.reason
  })
}

function flagsOf(
  name: string,
  { acp, capabilities = [], concurrency = 1, checkTimeoutSeconds: checkTimeout, ...member }: Member,
): WorkFlags {
  const { agent, a2a, a2aTokenEnv, description, instructions, worktree, check, allow, allowAll, keepEnv } = member
  const same = {
    agent,
    a2a,
    a2aTokenEnv,
    description,
    instructions,
    worktree,
    check,
    allow,
    allowAll,
    keepEnv,
    concurrency,
    checkTimeout,
  }
  return { ...same, as: name, acp: Boolean(acp ?? agent), capability: capabilities, grace: GRACE_SECONDS }
}

function blaming(name: string): (error: unknown) => never {
  return (error) => {
    const { exitCode, message } = failureOf(error)
    throw new Exit(exitCode, message && `${name} cannot start. ${message}`)
  }
}

/** Another file's team gives up its names only if nothing of it is going on, or is due. */
async function claimsOf(session: Session, file: TeamFile): Promise<Claims> {
  const { workspace, workflows, stages } = await session.request(api.TeamSettingDocument, {})
  const claims = new Claims(findDataFolder(undefined, session.io).path, workspace.id, file)
  const agents = await session.parley.findAgents({ signal: session.signal })
  const working = among(agents.flatMap((one) => (one.workers.length + one.activeThreadCount > 0 ? one.name : [])))
  const running = among(stages.nodes.flatMap(({ run }) => run.workflow ?? []))
  const scheduled = among(workflows.nodes.flatMap(({ name, nextRunAt }) => (nextRunAt ? name : [])))
  for (const rival of claims.rivals()) {
    const busy = rival.agents.some(working) || rival.workflows.some(running)
    if (!busy && !rival.workflows.some(scheduled)) continue
    throw new Exit(
      EXIT.refused,
      `The team of ${rival.path} ${busy ? 'is at work' : 'has a schedule'} on this server, and also has ${rival.shared.join(', ')}. Its tasks would be done in this folder. Use other names, or give this team a server of its own with --data-dir and --port.`,
    )
  }
  return claims
}

async function saveWorkflows(session: Session, file: TeamFile, claims: Claims, quiet: boolean): Promise<void> {
  for (const name of claims.dropped()) {
    await session.request(api.DeleteWorkflowDocument, { input: { name } })
    session.remark(`The workflow ${name} is no longer in ${file.shown}, so it has been deleted.`)
  }
  try {
    claims.take()
  } catch (error) {
    throw new Exit(
      EXIT.refused,
      `Cannot write to the data folder (${(error as Error).message}). Name another with --data-dir.`,
    )
  }
  for (const [name, definition] of Object.entries(file.workflows)) {
    const saved = await session
      .request(api.SaveWorkflowDocument, { input: { name, definition } })
      .catch(atLines(file, name))
    const { nextRunAt } = saved.saveWorkflow.workflow
    if (nextRunAt && !quiet) session.remark(`The next run of ${name} is due ${relative(nextRunAt)}.`)
  }
}

/** Points at the lines of what the server has refused in one of the file's workflows. */
export function atLines(file: TeamFile, workflow: string): (error: unknown) => never {
  return (error) => {
    const problems = (hasCode(error, 'INVALID_INPUT') && (error.details.problems as Problem[] | undefined)) || []
    file.refuse(problems.map(({ path, message }) => ({ path: ['workflows', workflow, ...path], message })))
    throw error
  }
}

function announce(session: Session, { agents, workflows }: TeamFile): void {
  const team = { agents: Object.keys(agents), workflows: Object.keys(workflows) }
  if (session.json) return session.out.json({ event: 'UP', url: session.credentials.url, ...team }, { compact: true })
  const size = `${counted(team.agents.length, 'agent')} and ${counted(team.workflows.length, 'workflow')}`
  session.done(undefined, `The team is ready, with ${size}. Ctrl-C stops it.`)
  for (const [name, { inputs = {} }] of Object.entries(workflows)) {
    const required = Object.keys(inputs).filter((input) => inputs[input]?.default === undefined)
    session.out.line(`  parley run ${name}${required.map((input) => ` --input ${input}=TEXT`).join('')} --wait`)
  }
}
