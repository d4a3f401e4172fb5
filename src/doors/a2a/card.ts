import { hash } from 'node:crypto'
import { A2A_PROTOCOL_VERSION, AgentCard, type AgentSkill } from '@a2a-js/sdk'
import { A2A_LEGACY_PROTOCOL_VERSION } from '@a2a-js/sdk/compat/v0_3'
import { quote, Refusal } from '../../base/errors.js'
import { listOf } from '../../core/input/text.js'
import type { ApiCall } from '../../services/services.js'
import type { Actor, Capability } from '../../store/models.js'
import { urlOfAgent } from './address.js'
import { ProtocolRefusal } from './errors.js'

/** Files are carried, not read, so any type will do. */
const MODES = ['text/plain', 'application/json', '*/*']

/** Says where and how to sign in. It is made from the address alone, so it tells nobody who exists. */
export function publicCard(name: string, baseUrl: string): object {
  const description =
    'An address on a Parley server. With a token, the card says whether an agent is here, and what it does.'
  return cardOf(name, description, [], baseUrl)
}

export async function fullCard({ reader }: ApiCall, agent: Actor, baseUrl: string): Promise<object> {
  if (agent.retiredAt)
    throw new ProtocolRefusal(null, new Refusal('NOT_FOUND', `${quote(agent.name)} has retired.`), 404)
  const capabilities = await reader.capability.findMany({ where: { agentId: agent.id }, orderBy: { id: 'asc' } })
  const description = agent.description || `${agent.name}, an agent on a Parley server.`
  return cardOf(agent.name, description, capabilities.map(skillOf), baseUrl)
}

/** A skill must have a description and a tag, and has no field for a schema. */
function skillOf({ name, description, tags, inputSchema }: Capability): AgentSkill {
  const schema = inputSchema ? `\n\nIts arguments, as a data part, must fit this JSON Schema: ${inputSchema}` : ''
  const keywords = listOf(tags)
  return {
    id: name,
    name,
    description: (description || name) + schema,
    tags: keywords.length > 0 ? keywords : [name],
    examples: [],
    inputModes: [],
    outputModes: [],
    securityRequirements: [],
  }
}

function cardOf(name: string, description: string, skills: AgentSkill[], baseUrl: string): object {
  const bearer = { scheme: 'Bearer', description: 'A Parley token. It also selects the workspace.', bearerFormat: '' }
  const card = AgentCard.toJSON({
    name,
    description,
    // Agents have no version of their own. Clients keep a card until this changes.
    version: `1.0.0+${hash('sha256', JSON.stringify([description, skills])).slice(0, 8)}`,
    supportedInterfaces: [A2A_PROTOCOL_VERSION, A2A_LEGACY_PROTOCOL_VERSION].map((protocolVersion) => ({
      url: urlOfAgent(baseUrl, name),
      protocolBinding: 'JSONRPC',
      protocolVersion,
      tenant: '',
    })),
    capabilities: { streaming: true, pushNotifications: false, extendedAgentCard: true, extensions: [] },
    securitySchemes: { bearer: { scheme: { $case: 'httpAuthSecurityScheme', value: bearer } } },
    securityRequirements: [{ schemes: { bearer: { list: [] } } }],
    defaultInputModes: MODES,
    defaultOutputModes: MODES,
    skills,
    provider: undefined,
    signatures: [],
  }) as object
  // The codec leaves an empty list out, but this one is required.
  return { ...card, ...(skills.length === 0 && { skills }) }
}
