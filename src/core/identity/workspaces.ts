import { quote, Refusal } from '../../base/errors.js'
import { markOf, newId, randomMark } from '../../base/ids.js'
import type { Actor, Workspace } from '../../store/models.js'
import type { Tx } from '../../store/tx.js'
import { checkBudget, mergeBudget, type BudgetInput, type BudgetLimits } from '../input/budget.js'
import { checkList, checkName, type Maybe } from '../input/checks.js'
import type { Limits } from '../input/limits.js'
import { mergeList } from '../input/merge.js'
import { keyOf, listOf } from '../input/text.js'
import { requirePerson } from '../operations/people-only.js'
import { Denial } from '../operations/denials.js'
import { Once, type Keyed } from '../operations/idempotency.js'
import { operation, type Hooked, type WriteCall } from '../operations/operation.js'
import { ADMIN_NAME, announceSettings, findActor, findAgent, isRootAdmin, newActor, requireKind } from './directory.js'
import { checkPrices, pricesOf, type Price } from './prices.js'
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
      signInRules: null,
      position: 0n,
      mark: markOf(id),
      prunedPosition: 0n,
      prunedMark: markOf(id),
      revision: randomMark(),
      storedBytes: 0,
      quotaLevel: 0,
      retentionDueAt: null,
      lastRetention: null,
      historyMarks: null,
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

/** The settings that are saved whole. */
interface Wholes {
  requiredConsultants?: Maybe<readonly { topic: string; agent: string }[]>
  prices?: Maybe<readonly Price[]>
  /** Null is none. */
  runBudget?: Maybe<BudgetInput>
}

export interface UpdateWorkspaceInput extends Wholes {
  /** Null leaves the workspace without one. */
  dispatcher?: Maybe<string>
  settings?: Maybe<SettingsPatch>
  basedOn?: Maybe<Wholes>
}

export const updateWorkspace = operation<UpdateWorkspaceInput, Workspace, Hooked>(
  'updateWorkspace',
  ({ dispatcher, settings, basedOn, ...wholes }, { limits, hooks }) => ({
    async run(tx, me) {
      requireAdmin(me, "change the workspace's settings")
      const before = { settings: tx.workspace.settings }
      tx.workspaces.update(tx.workspace, {
        dispatcherId: dispatcher == null ? dispatcher : (await findAgent(tx, dispatcher)).id,
        settings: settings ? patchSettings(tx.workspace, settings) : undefined,
        ...(await mergeWholes(tx, limits, wholes, basedOn ?? {})),
      })
      const given = Object.entries({ ...settings, dispatcher, ...wholes }).filter(([, value]) => value !== undefined)
      requirePerson(tx, `change the workspace's settings: ${JSON.stringify(Object.fromEntries(given))}`)
      await announceSettings(
        tx,
        given.map(([name]) => name),
        me.id,
      )
      await hooks.workspaceUpdated(tx, before)
      return tx.workspace
    },
  }),
)

async function mergeWholes(tx: Tx, limits: Limits, wanted: Wholes, basedOn: Wholes): Promise<Partial<Workspace>> {
  const columns: { consultants?: string; prices?: string; runBudget?: string | null } = {}
  if (wanted.requiredConsultants) {
    const check = (list: Wholes['requiredConsultants']): Promise<Consultant[]> =>
      checkConsultants(tx, checkList(limits, 'requiredConsultants', list))
    const stored = consultantsOf(tx.workspace)
    const versions = {
      stored,
      basedOn: basedOn.requiredConsultants && (await check(basedOn.requiredConsultants)),
      wanted: await check(wanted.requiredConsultants),
    }
    const merged = mergeList('the required consultants', versions, ({ topic }) => topic)
    for (const { topic, agentId } of merged)
      if (!stored.some((one) => one.topic === topic && one.agentId === agentId))
        await findAgent(tx, (await tx.actors.require(agentId)).name)
    columns.consultants = JSON.stringify(checkList(limits, 'requiredConsultants', merged))
  }
  if (wanted.prices) {
    const versions = {
      stored: pricesOf(tx.workspace),
      basedOn: basedOn.prices && checkPrices(limits, basedOn.prices),
      wanted: checkPrices(limits, wanted.prices),
    }
    const merged = mergeList('the prices', versions, ({ model }) => model)
    columns.prices = JSON.stringify(checkList(limits, 'prices', merged))
  }
  if (wanted.runBudget !== undefined) {
    const read = basedOn.runBudget === null ? {} : basedOn.runBudget
    const merged = mergeBudget(runBudgetOf(tx.workspace), read, checkBudget('runBudget', wanted.runBudget))
    columns.runBudget = merged && JSON.stringify(merged)
  }
  return columns
}

/** A topic outlives its consultant, and then needs a person's answer, so the agents may have retired. */
export async function checkConsultants(
  tx: Tx,
  list: readonly { topic: string; agent: string }[],
): Promise<Consultant[]> {
  const consultants = new Map<string, Consultant>()
  for (const entry of list) {
    const topic = checkName('topic', entry.topic)
    if (consultants.has(keyOf(topic)))
      throw new Refusal('INVALID_INPUT', `The topic ${quote(topic)} is listed twice. A topic requires one agent.`)
    consultants.set(keyOf(topic), { topic, agentId: requireKind(await findActor(tx, entry.agent), 'AGENT').id })
  }
  return [...consultants.values()]
}
