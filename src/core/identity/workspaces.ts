import { quote, Refusal } from '../../base/errors.js'
import { markOf, newId, randomMark } from '../../base/ids.js'
import type { Actor, Workspace } from '../../store/models.js'
import type { Tx } from '../../store/tx.js'
import { checkBudget, type BudgetInput, type BudgetLimits } from '../input/budget.js'
import { checkList, checkName, type Maybe } from '../input/checks.js'
import { keyOf, listOf } from '../input/text.js'
import { requirePerson } from '../operations/people-only.js'
import { Denial } from '../operations/denials.js'
import { Once, type Keyed } from '../operations/idempotency.js'
import { operation, type Hooked, type WriteCall } from '../operations/operation.js'
import { ADMIN_NAME, findActor, findAgent, isRootAdmin, newActor } from './directory.js'
import { checkPrices, type Price } from './prices.js'
import { requireAdmin } from './roles.js'
import { patchSettings, type SettingsPatch } from './settings.js'
import { issue } from './tokens.js'

/** The rows that a workspace starts with. */
export function newWorkspace(name: string, now: Date): { workspace: Workspace; admin: Actor } {
  const id = newId('wsp')
  return {
    workspace: {
      id,
      name,
      nameKey: keyOf(name),
      dispatcherId: null,
      settings: '{}',
      consultants: '[]',
      prices: null,
      runBudget: null,
      position: 0n,
      mark: markOf(id),
      prunedPosition: 0n,
      prunedMark: markOf(id),
      revision: randomMark(),
      storedBytes: 0,
      quotaLevel: 0,
      retentionDueAt: null,
      lastRetention: null,
      createdAt: now,
    },
    admin: newActor(id, ADMIN_NAME, 'ADMIN', now),
  }
}

export interface Consultant {
  topic: string
  agentId: string
}

export function consultantsOf(workspace: Workspace): Consultant[] {
  return listOf<Consultant>(workspace.consultants)
}

export function runBudgetOf({ runBudget }: Workspace): BudgetLimits | null {
  return runBudget === null ? null : (JSON.parse(runBudget) as BudgetLimits)
}

type CreateWorkspaceInput = { name: string } & Keyed

/** A repeat finds the workspace, and comes without a token. */
const makeWorkspace = operation<CreateWorkspaceInput, { workspace: Workspace; token?: string }>(
  'createWorkspace',
  (input, call) => {
    const name = checkName('name', input.name)
    const once = new Once(call, 'createWorkspace', input)
    return {
      // Workspaces are read from the database directly, which must therefore be up to date.
      alone: true,
      async run(tx, me) {
        if (!isRootAdmin(tx.workspace.name, me))
          throw new Denial('Only the admin of the default workspace may create workspaces. Ask that admin.')
        requirePerson(tx, `create the workspace ${quote(name)}, and a token for its admin`)
        const [id] = (await once.madeBefore(tx)) ?? []
        if (id) return { workspace: await tx.read((db) => db.workspace.findUniqueOrThrow({ where: { id } })) }
        if (await tx.read((db) => db.workspace.findUnique({ where: { nameKey: keyOf(name) } }))) {
          throw new Refusal('CONFLICT', `There is already a workspace named ${quote(name)}. Choose another name.`)
        }
        const { workspace, admin } = newWorkspace(name, tx.now)
        once.remember(tx, [tx.workspaces.insert(workspace).id])
        return { workspace, token: issue(tx, tx.actors.insert(admin)).secret }
      },
    }
  },
)

export async function createWorkspace(
  call: WriteCall,
  input: CreateWorkspaceInput,
): Promise<{ workspace: Workspace; token: string }> {
  const { workspace, token } = await makeWorkspace(call, input)
  // Once a workspace exists, its tokens are issued by its own writer, where none can slip past a removal.
  return { workspace, token: token ?? (await call.writer.submit(workspace.id, { run: reissueAdminToken })) }
}

async function reissueAdminToken(tx: Tx): Promise<string> {
  const admin = await findActor(tx, ADMIN_NAME)
  if (!admin.retiredAt) return issue(tx, admin).secret
  throw new Refusal(
    'CONFLICT',
    'This workspace was created, and its first admin has been removed since. Ask its present admin for a token.',
    { existingId: tx.workspaceId },
  )
}

export interface UpdateWorkspaceInput {
  /** Null leaves the workspace without one. */
  dispatcher?: Maybe<string>
  requiredConsultants?: Maybe<readonly { topic: string; agent: string }[]>
  settings?: Maybe<SettingsPatch>
  prices?: Maybe<readonly Price[]>
  /** Null takes it away. */
  runBudget?: Maybe<BudgetInput>
}

export const updateWorkspace = operation<UpdateWorkspaceInput, Workspace, Hooked>(
  'updateWorkspace',
  (input, { limits, hooks }) => ({
    async run(tx, me) {
      requireAdmin(me, "change the workspace's settings")
      const { dispatcher, requiredConsultants, settings, prices, runBudget } = input
      const runLimits = checkBudget('runBudget', runBudget)
      const before = { settings: tx.workspace.settings }
      tx.workspaces.update(tx.workspace, {
        dispatcherId: dispatcher == null ? dispatcher : (await findAgent(tx, dispatcher)).id,
        consultants: requiredConsultants
          ? await checkConsultants(tx, checkList(limits, 'requiredConsultants', requiredConsultants))
          : undefined,
        settings: settings ? patchSettings(tx.workspace, settings) : undefined,
        prices: prices ? checkPrices(limits, prices) : undefined,
        runBudget: runBudget === undefined ? undefined : runLimits && JSON.stringify(runLimits),
      })
      requirePerson(
        tx,
        `change the workspace's settings: ${JSON.stringify({ ...settings, dispatcher, requiredConsultants, prices, runBudget })}`,
      )
      await hooks.workspaceUpdated(tx, before)
      return tx.workspace
    },
  }),
)

export async function checkConsultants(
  tx: Tx,
  list: readonly { topic: string; agent: string }[],
  find = findAgent,
): Promise<string> {
  const consultants = new Map<string, Consultant>()
  for (const entry of list) {
    const topic = checkName('topic', entry.topic)
    if (consultants.has(keyOf(topic)))
      throw new Refusal('INVALID_INPUT', `The topic ${quote(topic)} is listed twice. A topic requires one agent.`)
    consultants.set(keyOf(topic), { topic, agentId: (await find(tx, entry.agent)).id })
  }
  return JSON.stringify([...consultants.values()])
}
