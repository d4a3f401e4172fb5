// How `parley run` chooses the definition that it starts.
import { ParleyError } from '../../client/base/errors.js'
import { newKey } from '../../client/base/keys.js'
import { StartWorkflowDocument } from '../../client/generated/operations.js'
import type { BudgetLimits } from '../../protocol/budget.js'
import type { Definition } from '../../protocol/workflows/definition.js'
import { unknownName } from '../../protocol/workflows/problems.js'
import * as api from '../generated/operations.js'
import { findDataFolder } from '../session/data-folder.js'
import type { Session } from '../session/session.js'
import { among, Claims } from '../team/claims.js'
import { findTeamFile, type TeamFile } from '../team/file.js'
import { EXIT, Exit } from '../terminal/exit.js'
import { atLines, refuseStrangers } from './up-team.js'

interface Start {
  inputs: Record<string, string>
  file?: string
  dataDir?: string
  run?: string
  budget?: BudgetLimits
  idempotencyKey?: string
}

/** The file's workflow as it is now comes before a saved one of that name. Resolves to the run's key. */
export async function startRun(session: Session, asked: string, start: Start): Promise<string> {
  const { inputs, run, budget, idempotencyKey = newKey() } = start
  const file = findTeamFile(session.io, start.file)
  const own = Object.keys(file?.workflows ?? {}).find(among([asked]))
  const { name, definition } = own
    ? { name: own, definition: file!.workflows[own]! }
    : await saved(session, asked, file)
  if (own) await requireTeam(session, file!, own, start.dataDir)
  const { threadId: outerThreadId, attempt } = session.scope()
  const limited = budget && {
    ...definition,
    budget: Object.keys(budget).length > 0 ? { ...definition.budget, ...budget } : undefined,
  }
  const input = {
    name,
    definition: limited ?? (own && definition),
    inputs,
    run,
    outerThreadId,
    attempt,
    idempotencyKey,
  }
  const starting = session.request(StartWorkflowDocument, { input })
  return (await (own ? starting.catch(atLines(file!, own)) : starting)).startWorkflow.run.key
}

async function saved(
  session: Session,
  name: string,
  file: TeamFile | undefined,
): Promise<{ name: string; definition: Definition }> {
  const { workflow } = await session.request(api.WorkflowDefinitionDocument, { name })
  if (workflow) return { name: workflow.name, definition: workflow.definition as Definition }
  const { workflows } = await session.request(api.TeamSettingDocument, {})
  const known = [...Object.keys(file?.workflows ?? {}), ...workflows.nodes.map((one) => one.name)]
  const advice = file || known.length > 0 ? '' : ' "parley init" writes a file that has one.'
  throw new ParleyError('NOT_FOUND', unknownName('workflow', name, known) + advice)
}

async function requireTeam(session: Session, file: TeamFile, workflow: string, dataDir?: string): Promise<void> {
  // A task may run in a worktree, which has a copy of the file.
  if (session.io.env.PARLEY_THREAD_ID) return
  await refuseStrangers(session, file)
  const { workspace } = await session.request(api.TeamSettingDocument, {})
  const [rival] = new Claims(findDataFolder(dataDir, session.io).path, workspace.id, file).rivals()
  if (rival)
    throw new Exit(
      EXIT.refused,
      `On this server, the team of ${rival.path} has ${rival.shared.join(', ')}, so the work would be done there. Run "parley up" here first.`,
    )
  const isRegistered = among((await session.parley.findAgents({ signal: session.signal })).map(({ name }) => name))
  const named = Object.values(file.workflows[workflow]!.stages).flatMap(({ agent, agents = [], reviewers = [] }) =>
    [agent ?? [], agents, reviewers].flat(),
  )
  const missing = Object.keys(file.agents)
    .filter(among(named))
    .filter((name) => !isRegistered(name))
  if (missing.length > 0)
    throw new Exit(EXIT.refused, `The server does not know ${missing.join(', ')} yet. Start the team with "parley up".`)
}
