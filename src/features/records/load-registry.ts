// Actors, capabilities and settings. What the workspace already has under a name is never changed.
import { invalid, quote } from '../../base/errors.js'
import { newId } from '../../base/ids.js'
import { actorNamed, findAgent, newActor } from '../../core/identity/directory.js'
import { pricesOf } from '../../core/identity/prices.js'
import { patchSettings } from '../../core/identity/settings.js'
import { checkConsultants } from '../../core/identity/workspaces.js'
import type { Limits } from '../../core/input/limits.js'
import { keyOf } from '../../core/input/text.js'
import type { Actor } from '../../store/models.js'
import type { CheckedCapability } from './check.js'
import { portableSettings } from './describe.js'
import { loaded, present, type Loaded, type ImportBatch } from './import-batch.js'
import type { Shaped } from './shapes.js'

const DEFINITION = ['description', 'tags', 'tools', 'inputSchema'] as const

export async function loadActor(batch: ImportBatch, record: Shaped<'actor'>): Promise<Loaded> {
  const { tx } = batch
  const existing = await actorNamed(tx, record.name)
  if (existing) return present(existing.id)
  const role = record.kind === 'PERSON' ? (record.role ?? 'VIEWER') : null
  const registrar = record.registrar ? await actorNamed(tx, record.registrar) : undefined
  const actor = batch.addActor({
    ...newActor(tx.workspaceId, record.name, role, record.createdAt ?? tx.now),
    retiredAt: record.retiredAt ?? null,
    ...(role === null && {
      description: record.description ?? null,
      grants: record.grants ? JSON.stringify(record.grants) : null,
      canSpawn: record.canSpawn ?? false,
      concurrent: record.concurrent ?? false,
      plainText: record.plainText || null,
      registrarId: registrar?.id ?? null,
    }),
  })
  return loaded(actor.id)
}

export async function loadCapability(
  batch: ImportBatch,
  { agent: name, columns }: CheckedCapability,
  { maxBatchSize }: Limits,
  onChange: (agent: Actor) => void,
): Promise<Loaded> {
  const { tx } = batch
  await batch.actorId(name)
  const agent = await findAgent(tx, name)
  const held = await tx.capabilitiesOf.get(agent.id)
  const existing = held.find(({ nameKey }) => nameKey === columns.nameKey)
  if (existing && DEFINITION.some((column) => existing[column] !== columns[column]))
    throw invalid(
      `${quote(agent.name)} already has a different capability named ${quote(existing.name)}, and keeps it. If this one is another agent's, import it under another name. To replace it, use "parley agents add --capabilities".`,
    )
  if (existing) return present(existing.id)
  if (held.length >= maxBatchSize) throw invalid(`${quote(agent.name)} has the most capabilities that an agent may.`)
  const { id } = tx.capabilities.insert({
    id: newId('cap'),
    workspaceId: tx.workspaceId,
    agentId: agent.id,
    ...columns,
  })
  onChange(agent)
  return loaded(id, [JSON.stringify([keyOf(name), columns.nameKey])])
}

export async function loadSettings(batch: ImportBatch, record: Shaped<'settings'>): Promise<Loaded> {
  const { tx } = batch
  const { workspace, workspaceId } = tx
  const consultants = record.requiredConsultants ?? []
  for (const name of [record.dispatcher, ...consultants.map(({ agent }) => agent)]) await batch.actorId(name)
  const wanted = {
    settings: patchSettings(workspace, portableSettings(record.settings ?? {})),
    dispatcherId: record.dispatcher ? (await findAgent(tx, record.dispatcher)).id : workspace.dispatcherId,
    consultants:
      consultants.length > 0 ? JSON.stringify(await checkConsultants(tx, consultants)) : workspace.consultants,
    prices: record.prices ?? workspace.prices,
    runBudget: record.runBudget?.limits ? JSON.stringify(record.runBudget.limits) : workspace.runBudget,
  }
  const { settings, dispatcherId, consultants: required } = workspace
  if (Object.entries(wanted).every(([name, value]) => workspace[name as keyof typeof wanted] === value))
    return present(workspaceId)
  const used =
    Object.keys(portableSettings(JSON.parse(settings) as Record<string, unknown>)).length > 0 ||
    dispatcherId !== null ||
    required !== '[]' ||
    pricesOf(workspace).length > 0 ||
    workspace.runBudget !== null ||
    (await tx.read((db) => db.thread.findFirst({ where: { workspaceId }, select: { id: true } }))) !== null
  if (used)
    throw invalid('This workspace is in use, so it keeps its own settings. Change them with "parley workspace".')
  tx.workspaces.update(workspace, wanted)
  return loaded(workspaceId)
}
