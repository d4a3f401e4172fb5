import { invalid, quote } from '../../base/errors.js'
import { newId } from '../../base/ids.js'
import type { Actor, Capability } from '../../store/models.js'
import type { Tx } from '../../store/tx.js'
import { checkContent, checkJson, checkList, checkName, checkNames, type Maybe } from '../input/checks.js'
import { keyOf } from '../input/text.js'
import type { Call } from '../operations/call.js'
import { Denial } from '../operations/denials.js'
import { operation } from '../operations/operation.js'
import { announceAgent } from './directory.js'
import type { Schemas } from './schema-checker.js'

export interface CapabilityInput {
  name: string
  description?: Maybe<string>
  tags?: Maybe<readonly string[]>
  tools?: Maybe<readonly string[]>
  inputSchema?: unknown
}

type CheckedCapability = Omit<Capability, 'id' | 'workspaceId' | 'agentId'>

export async function checkCapabilities(
  { caller, limits, schemas }: Pick<Call, 'caller' | 'limits'> & Schemas,
  inputs: readonly CapabilityInput[],
): Promise<CheckedCapability[]> {
  const checked = new Map<string, CheckedCapability>()
  for (const input of checkList(limits, 'capabilities', inputs)) {
    const name = checkName("A capability's name", input.name)
    const nameKey = keyOf(name)
    if (checked.has(nameKey)) throw invalid(`The capability ${quote(name)} is listed twice. List it once.`)
    const description = input.description ?? null
    checkContent(limits, `The description of ${quote(name)}`, description)
    const tags = checkNames(limits, 'tags', input.tags)
    const tools = checkNames(limits, 'tools', input.tools)
    const inputSchema = checkJson(limits, `The inputSchema of ${quote(name)}`, input.inputSchema)
    const problem = inputSchema && (await schemas.check(caller, { schema: inputSchema }))
    if (problem)
      throw invalid(
        `The inputSchema of ${quote(name)} is not a usable JSON Schema: ${problem}. Correct or simplify it.`,
      )
    const searchText = keyOf([name, description, ...tags, ...tools].join('\n'))
    checked.set(nameKey, {
      name,
      nameKey,
      description,
      tags: JSON.stringify(tags),
      tools: JSON.stringify(tools),
      inputSchema,
      searchText,
    })
  }
  return [...checked.values()]
}

/** In the very form that `checkCapabilities` gives, so that the two can be compared. */
export async function capabilitiesHeldBy(tx: Tx, agent: Actor): Promise<CheckedCapability[]> {
  const held = await tx.capabilitiesOf.get(agent.id)
  return held.map(({ name, nameKey, description, tags, tools, inputSchema, searchText }) => {
    return { name, nameKey, description, tags, tools, inputSchema, searchText }
  })
}

/** Resolves to whether anything changed. A capability that stays keeps its id. */
export async function replaceCapabilities(
  tx: Tx,
  agent: Actor,
  wanted: readonly CheckedCapability[],
): Promise<boolean> {
  const current = await tx.capabilitiesOf.get(agent.id)
  const before = JSON.stringify(current)
  const leftOver = new Map(current.map((capability) => [capability.nameKey, capability]))
  for (const capability of wanted) {
    const existing = leftOver.get(capability.nameKey)
    leftOver.delete(capability.nameKey)
    if (existing) tx.capabilities.update(existing, capability)
    else tx.capabilities.insert({ id: newId('cap'), workspaceId: tx.workspaceId, agentId: agent.id, ...capability })
  }
  for (const capability of leftOver.values()) tx.capabilities.remove(capability)
  return JSON.stringify(await tx.capabilitiesOf.get(agent.id)) !== before
}

export const setCapabilities = operation<{ capabilities: readonly CapabilityInput[] }, Actor, Schemas>(
  'setCapabilities',
  async (input, call) => {
    if (call.caller.kind !== 'AGENT')
      throw new Denial("Only an agent has capabilities. An admin sets an agent's by registering it again.")
    const capabilities = await checkCapabilities(call, input.capabilities)
    return {
      async run(tx, me) {
        if (await replaceCapabilities(tx, me, capabilities)) await announceAgent(tx, 'CAPABILITIES_CHANGED', me, me)
        return me
      },
    }
  },
)
