import { distance } from 'fastest-levenshtein'
import { invalid, quote, Refusal } from '../../base/errors.js'
import { newId } from '../../base/ids.js'
import type { Actor, Role } from '../../store/models.js'
import type { Tx } from '../../store/tx.js'
import { keyOf } from '../input/text.js'
import type { Call } from '../operations/call.js'
import { record } from '../operations/record.js'
import { isOperator } from './roles.js'

/** A person if it has a role, and otherwise an agent. */
export function newActor(workspaceId: string, name: string, role: Role | null, now: Date): Actor {
  return {
    id: newId(role ? 'per' : 'agt'),
    workspaceId,
    kind: role ? 'PERSON' : 'AGENT',
    name,
    nameKey: keyOf(name),
    role,
    description: null,
    grants: null,
    canSpawn: false,
    concurrent: false,
    registrarId: null,
    activeThreads: 0,
    lastSeenAt: null,
    firstWorkerAt: null,
    plainText: null,
    retiredAt: null,
    createdAt: now,
  }
}

export async function actorNamed(tx: Tx, name: string): Promise<Actor | undefined> {
  return (await tx.actorsNamed.get(keyOf(name)))[0]
}

/** Any actor of the workspace, retired or not. */
export async function findActor(tx: Tx, name: string): Promise<Actor> {
  const actor = await actorNamed(tx, name)
  if (!actor) throw unknownName(name, await tx.activeActorsIn.get(tx.workspaceId))
  return actor
}

export async function findActive(tx: Tx, name: string): Promise<Actor> {
  const actor = await findActor(tx, name)
  if (actor.retiredAt) throw invalid(`${quote(actor.name)} has retired. Choose somebody else.`)
  return actor
}

/** Somebody who can be given work or asked a question. */
export async function findAddressee(tx: Tx, name: string): Promise<Actor> {
  const actor = await findActive(tx, name)
  if (actor.role === 'VIEWER')
    throw invalid(`${quote(actor.name)} is a viewer, and cannot reply. Choose somebody else.`)
  return actor
}

export async function findAgent(tx: Tx, name: string): Promise<Actor> {
  return requireKind(await findActive(tx, name), 'AGENT')
}

export function requireKind(actor: Actor, kind: Actor['kind']): Actor {
  if (actor.kind !== kind)
    throw invalid(
      `${quote(actor.name)} is ${kind === 'AGENT' ? 'a person. Name an agent' : 'an agent. Name a person'}.`,
    )
  return actor
}

/** The ids of the people who can step in. */
export async function operators(tx: Tx): Promise<string[]> {
  return (await tx.activePeopleIn.get(tx.workspaceId)).filter(isOperator).map((person) => person.id)
}

/** For filters, where a misspelt name would otherwise look like an empty result. */
export async function idOfName(
  { reader, caller: { workspaceId } }: Call,
  name: string | null | undefined,
): Promise<string | undefined> {
  if (name == null) return undefined
  const actor = await reader.actor.findUnique({
    where: { workspaceId_nameKey: { workspaceId, nameKey: keyOf(name) } },
    select: { id: true },
  })
  if (actor) return actor.id
  throw unknownName(
    name,
    await reader.actor.findMany({ where: { workspaceId, retiredAt: null }, select: { name: true, nameKey: true } }),
  )
}

function unknownName(name: string, known: Pick<Actor, 'name' | 'nameKey'>[]): Refusal {
  const key = keyOf(name.slice(0, 200))
  const nearest = known
    .map((actor) => ({ name: actor.name, gap: actor.nameKey.includes(key) ? 0 : distance(key, actor.nameKey) }))
    .sort((a, b) => a.gap - b.gap)
    .slice(0, 3)
    .map((actor) => actor.name)
  return new Refusal(
    'NOT_FOUND',
    `Nobody here is named ${quote(name)}. The nearest names are ${nearest.map(quote).join(', ')}.`,
    { nearest },
  )
}

export async function announceAgent(
  tx: Tx,
  kind: 'AGENT_REGISTERED' | 'AGENT_UPDATED' | 'AGENT_RETIRED' | 'CAPABILITIES_CHANGED',
  agent: Actor,
  by: Actor,
): Promise<void> {
  await record(tx, { kind, scope: 'EVERYONE', actorId: by.id, subjectId: agent.id })
}

/** `news` follows the person's name. */
export async function announcePerson(tx: Tx, person: Actor, news: string, byId: string | null): Promise<void> {
  const detail = `${person.name} ${news}.`
  await record(tx, { kind: 'PERSON_UPDATED', scope: 'PEOPLE', actorId: byId, subjectId: person.id, detail })
}

export async function announceSettings(tx: Tx, names: string[], byId: string | null): Promise<void> {
  if (names.length === 0) return
  await record(tx, { kind: 'WORKSPACE_UPDATED', scope: 'PEOPLE', actorId: byId, detail: `Set ${names.join(', ')}.` })
}

export function nameTaken(existing: Actor): Refusal {
  const what = existing.kind === 'AGENT' ? 'an agent' : 'a person'
  return new Refusal('CONFLICT', `There is already ${what} named ${quote(existing.name)}. Choose another name.`, {
    field: 'name',
    existingId: existing.id,
  })
}

export const DEFAULT_WORKSPACE = 'default'
export const ADMIN_NAME = 'admin'

/** The first workspace's first admin, who answers for the whole server. */
export function isRootAdmin(workspaceName: string, actor: Pick<Actor, 'name'>): boolean {
  return workspaceName === DEFAULT_WORKSPACE && actor.name === ADMIN_NAME
}
