// A family is a tree of threads with its stages and consultations. It is archived whole or not at all, so that
// neither an archive nor what stays behind points at something that it lacks.
import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Reader } from '../../store/models.js'
import { weigh } from '../../store/prune.js'
import type { Store } from '../records/pages.js'
import { idsOf, readDependents, readMembers, type Member } from './members.js'
import { chunks, forAll, windows } from './scan.js'

/** Each member comes before those that it links to. */
export type Family = Member[]

const SEEDS = 200

/** Every family with a member that ended before the cut-off, once, some at a time. */
export async function* familiesEndedBefore(store: Store, workspaceId: string, cutoff: Date): AsyncGenerator<Family[]> {
  const met = new Set<string>()
  for await (const due of idsEndedBefore(store.reader, workspaceId, cutoff)) {
    for (const chunk of chunks(due, SEEDS)) {
      const seeds = new Set(chunk.filter((id) => !met.delete(id)))
      const members = await withRelatives(store.reader, workspaceId, [...seeds])
      for (const id of members.keys()) if (!seeds.has(id)) met.add(id)
      await weighAll(store, members)
      yield group(members)
      await nextTurn()
    }
  }
}

async function* idsEndedBefore(db: Reader, workspaceId: string, cutoff: Date): AsyncGenerator<string[]> {
  const before = { lt: cutoff }
  const settled = { OR: [{ importedAt: null }, { importedAt: before }] }
  const ids = { select: { id: true }, orderBy: { id: 'asc' } } as const
  const list = (rows: { id: string }[]): string[] => rows.map(({ id }) => id)
  for await (const id of windows((q) => db.thread.findFirst({ ...q, where: { ...q.where, workspaceId } })))
    yield list(await db.thread.findMany({ where: { workspaceId, id, completedAt: before, ...settled }, ...ids }))
  for await (const id of windows((q) => db.stage.findFirst({ ...q, where: { ...q.where, workspaceId } })))
    yield list(
      await db.stage.findMany({ where: { workspaceId, id, finishedAt: before, threads: { none: {} } }, ...ids }),
    )
  for await (const id of windows((q) => db.ask.findFirst({ ...q, where: { ...q.where, workspaceId } })))
    yield list(
      await db.ask.findMany({ where: { workspaceId, id, messageId: null, resolvedAt: before, ...settled }, ...ids }),
    )
}

async function withRelatives(db: Reader, workspaceId: string, seeds: string[]): Promise<Map<string, Member>> {
  const members = new Map<string, Member>()
  const broadcasts = new Set<string>()
  for (let found = await readMembers(db, seeds); found.length > 0;) {
    const fresh = found.filter((one) => one.workspaceId === workspaceId && !members.has(one.id))
    for (const one of fresh) members.set(one.id, one)
    const unread = [...new Set(fresh.flatMap(({ broadcastId }) => broadcastId ?? []))].filter(
      (id) => !broadcasts.has(id),
    )
    for (const id of unread) broadcasts.add(id)
    const siblings = await forAll(unread, (some) =>
      db.consultation.findMany({ where: { broadcastId: { in: some } }, select: { id: true } }),
    )
    const named = new Set([...fresh.flatMap(({ links }) => links), ...siblings.map(({ id }) => id)])
    found = [
      ...(await readMembers(
        db,
        [...named].filter((id) => !members.has(id)),
      )),
      ...(await readDependents(db, [...new Set(fresh.map(({ id }) => id))])),
    ]
    await nextTurn()
  }
  return members
}

async function weighAll({ database }: Store, members: Map<string, Member>): Promise<void> {
  const ids = [...members.keys()]
  for (const [kind, table] of [
    ['stg', 'Stage'],
    ['ask', 'Ask'],
    ['ask', 'Consultation'],
  ] as const) {
    for (const [id, bytes] of await forAll(idsOf(kind, ids), (some) => weigh(database, table, some)))
      members.get(id)!.bytes += bytes
  }
}

function group(members: Map<string, Member>): Family[] {
  const parents = new Map<string, string>()
  const rootOf = (id: string): string => {
    let root = id
    for (let parent; (parent = parents.get(root));) root = parent
    if (root !== id) parents.set(id, root)
    return root
  }
  for (const { id, links, broadcastId } of members.values()) {
    for (const other of broadcastId ? [...links, broadcastId] : links)
      if (rootOf(id) !== rootOf(other)) parents.set(rootOf(id), rootOf(other))
  }
  const families = new Map<string, Family>()
  for (const member of leavesFirst(members)) {
    const family = families.get(rootOf(member.id)) ?? []
    families.set(rootOf(member.id), family)
    family.push(member)
  }
  return [...families.values()]
}

function leavesFirst(members: Map<string, Member>): Set<Member> {
  const dependents = new Map<string, number>()
  for (const { links } of members.values()) for (const id of links) dependents.set(id, (dependents.get(id) ?? 0) + 1)
  const order = [...members.values()].filter(({ id }) => !dependents.has(id))
  for (const { links } of order) {
    for (const id of links) {
      dependents.set(id, dependents.get(id)! - 1)
      if (dependents.get(id) === 0 && members.has(id)) order.push(members.get(id)!)
    }
  }
  // Imported links can form a ring, which has no leaf.
  return new Set([...order, ...members.values()])
}
