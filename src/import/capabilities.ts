// A2A agent cards and MCP tool lists, each of which becomes an agent's capabilities.
import { isExact } from '../protocol/numbers.js'
import type { CapabilityRecord } from '../protocol/records.js'
import { attempt, BadRecord, note, within, type Entry, type Place } from './entries.js'
import { Fields, isObject, jsonOf, missing, shown, wordAmong } from './fields.js'

/** What a card's `capabilities` usually holds: how to talk to the agent, and not what it can do. */
const PROTOCOL_FEATURES = [
  'streaming',
  'pushNotifications',
  'stateTransitionHistory',
  'extendedAgentCard',
  'extensions',
]

const BOUNDS = ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum']

/** By its shape, because the version that a card claims often does not match it. */
export function isAgentCard(value: Fields): boolean {
  if (value.has('skills')) return value.has('name', 'url', 'protocolVersion', 'capabilities')
  const marks = ['capabilities', 'supportedInterfaces', 'protocolVersion', 'defaultInputModes', 'preferredTransport']
  return value.has('name') && (value.has(...marks) || (value.has('url') && value.has('description', 'version')))
}

export function isTool(value: Fields): boolean {
  return value.has('name') && value.has('inputSchema')
}

/** The cards of one import, by their names. */
export class CardNames {
  private readonly first = new Map<string, { place: Place; identity: string }>()

  /** Two cards are one agent's if they give the same address. Without one, they must be the same throughout. */
  claim(name: string, card: Fields, place: Place): void {
    const [offered] = [card.get('supportedInterfaces')].flat()
    const identity = jsonOf(card.get('url') ?? (isObject(offered) ? offered.url : undefined) ?? card.raw)
    const key = name.normalize('NFC').toLowerCase()
    const first = this.first.get(key)
    if (!first) this.first.set(key, { place, identity })
    else if (first.identity !== identity)
      throw new BadRecord(
        `Another agent's card, in ${first.place.file.name} (${first.place.at}), is also named ${shown(name)}. Import this one by itself, and name its agent with --agent.`,
      )
  }
}

export function* readAgentCard(
  card: Fields,
  place: Place,
  chosen: string | undefined,
  names: CardNames,
): Generator<Entry, void> {
  const agent = chosen ?? card.label('name')
  if (agent === undefined) throw new BadRecord('The card has no name. Name its agent with --agent.')
  if (chosen === undefined) names.claim(agent, card, place)
  const key = card.list('skills')?.length || !Array.isArray(card.get('capabilities')) ? 'skills' : 'capabilities'
  yield { ...place, record: { record: 'actor', name: agent, description: card.text('description') } }
  const skills = card.list(key) ?? []
  if (skills.length === 0) note(place.file, `The card of ${agent} lists no skills.`)
  for (const [i, item] of skills.entries()) {
    const at = within(place, `.${key}[${i}]`)
    yield* attempt(at, () => {
      const record = capabilityOfSkill(fieldsOrName(item), agent, at)
      return key === 'capabilities' && wordAmong(PROTOCOL_FEATURES, record.name) ? [] : [{ ...at, record }]
    })
  }
}

function capabilityOfSkill(skill: Fields, agent: string, place: Place): CapabilityRecord {
  const tags = skill.texts('tags').flatMap((tag) => (Array.isArray(skill.get('tags')) ? [tag] : tag.split(',')))
  return {
    record: 'capability',
    agent,
    name: skill.label('id') ?? skill.label('name') ?? missing('id or name'),
    description: skill.text('description') || skill.text('name'),
    tags: tags.map((tag) => tag.trim()).filter(Boolean),
    inputSchema: schemaOf(skill, place),
  }
}

export function* readToolList(list: Fields, place: Place, agent: string | undefined): Generator<Entry, void> {
  const tools = list.list('tools') ?? []
  yield { ...place, record: { record: 'actor', name: agent ?? nameless() } }
  if (list.has('nextCursor')) note(place.file, 'The list has a nextCursor, so its server has more tools than these.')
  for (const [i, tool] of tools.entries()) {
    const at = within(place, `.tools[${i}]`)
    yield* attempt(at, () => readTool(fieldsOrName(tool), at, agent))
  }
}

export function readTool(tool: Fields, place: Place, agent: string | undefined): Entry[] {
  const name = tool.label('name') ?? missing('name')
  const record: CapabilityRecord = {
    record: 'capability',
    agent: agent ?? nameless(),
    name,
    description: tool.text('description') || tool.text('title'),
    tools: [name],
    inputSchema: schemaOf(tool, place),
  }
  return [{ ...place, record }]
}

/** Generated schemas bound an integer by 2⁶³ − 1, which was read as text. A bound must be a number. */
function schemaOf(owner: Fields, { file }: Place): unknown {
  if (!owner.has('inputSchema')) return undefined
  return JSON.parse(jsonOf(owner.get('inputSchema')), (key, value: unknown) => {
    if (!BOUNDS.includes(key) || typeof value !== 'string' || !Number.isFinite(Number(value)) || isExact(value))
      return value
    note(file, `As a schema's ${key}, ${value} has to be a number, and became ${Number(value)}.`)
    return Number(value)
  })
}

function nameless(): never {
  throw new BadRecord('Nothing says whose tools these are. Name their agent with --agent.')
}

function fieldsOrName(item: unknown): Fields {
  return Fields.of(typeof item === 'string' ? { name: item } : item)
}
