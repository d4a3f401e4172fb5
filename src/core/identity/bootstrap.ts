import type { Clock } from '../../base/clock.js'
import type { Change, Database, Row } from '../../store/database.js'
import type { Table, Workspace } from '../../store/models.js'
import { Writer } from '../../store/writer.js'
import { ADMIN_NAME, DEFAULT_WORKSPACE, findActor } from './directory.js'
import { hashToken } from './identify.js'
import { issue, revoke } from './tokens.js'
import { newWorkspace } from './workspaces.js'

/** Finds the default workspace, making it and its admin on the first start. Safe when several nodes start at once. */
export async function ensureDefaultWorkspace(database: Database, clock: Clock): Promise<Workspace> {
  const find = async (): Promise<Workspace | undefined> =>
    (await database.find('Workspace', { where: { nameKey: DEFAULT_WORKSPACE } }))[0]
  const existing = await find()
  if (existing) return existing
  const { workspace, admin } = newWorkspace(DEFAULT_WORKSPACE, new Date(clock.now()))
  const insert = (table: Table, row: Row): Change => ({ kind: 'insert', table, columns: Object.keys(row), rows: [row] })
  try {
    await database.transaction((session) => session.write([insert('Workspace', workspace), insert('Actor', admin)]))
    return workspace
  } catch (error) {
    const rival = await find()
    if (rival) return rival
    throw error
  }
}

const SETTING_LABEL = 'PARLEY_ADMIN_TOKEN'

/**
 * Makes `secret` a token of the root admin. One given as a setting always works, and replaces the last such.
 * One from the data folder is not brought back after it was revoked: the result is then false.
 */
export function adoptAdminToken(
  writer: Writer,
  workspaceId: string,
  secret: string,
  source: 'setting' | 'file',
): Promise<boolean> {
  return writer.submit(workspaceId, {
    alone: true,
    async run(tx) {
      const admin = await findActor(tx, ADMIN_NAME)
      const [known] = await tx.find('Token', { where: { hash: hashToken(secret) } })
      if (known && (known.actorId !== admin.id || (known.revokedAt && source === 'file'))) return false
      const token = known
        ? await tx.tokens.require(known.id)
        : issue(tx, admin, { secret, label: source === 'file' ? 'admin-token file' : SETTING_LABEL }).token
      tx.tokens.update(token, { revokedAt: null })
      if (source === 'setting')
        revoke(
          tx,
          (await tx.liveTokensOf.get(admin.id)).filter((other) => other.label === SETTING_LABEL && other !== token),
        )
      return true
    },
  })
}
