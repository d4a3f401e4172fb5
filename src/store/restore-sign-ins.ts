import Sqlite from 'better-sqlite3'
import { openForReading } from './backup.js'

const COLUMNS = ['id', 'workspaceId', 'personId', 'email', 'issuer', 'subject', 'memberships', 'signedInAt', 'barredAt']

type Row = Record<string, unknown>

/** Undefined if the database is missing, damaged, or older than single sign-on. */
function read(path: string): { accounts: Row[]; workspaces: Row[] } | undefined {
  let db: Sqlite.Database | undefined
  try {
    db = openForReading(path)
    return {
      accounts: db.prepare<[], Row>('SELECT * FROM "Account"').all(),
      workspaces: db.prepare<[], Row>('SELECT "id", "signInRules", "position" FROM "Workspace"').all(),
    }
  } catch {
    return undefined
  } finally {
    db?.close()
  }
}

/** Somebody who has been shut out must not get in again because the data went back in time. */
export function keepSignIns(draft: string, replaced: string): void {
  const [latest, backedUp] = [read(replaced), read(draft)]
  if (!latest || !backedUp) return
  // A backup may also be the newer of the two, or another server's.
  const newer = latest.workspaces.filter(({ id, position }) =>
    backedUp.workspaces.some((old) => old.id === id && Number(old.position) <= Number(position)),
  )
  const db = new Sqlite(draft)
  try {
    const setRules = db.prepare('UPDATE "Workspace" SET "signInRules" = :signInRules WHERE "id" = :id')
    const clear = db.prepare('DELETE FROM "Account" WHERE "workspaceId" = :id')
    const insert = db.prepare(
      `INSERT INTO "Account" ("${COLUMNS.join('", "')}") SELECT :${COLUMNS.join(', :')}
       WHERE :barredAt IS NOT NULL OR :personId IN (SELECT "id" FROM "Actor" WHERE "retiredAt" IS NULL)`,
    )
    db.transaction(() => {
      for (const workspace of newer) {
        setRules.run(workspace)
        clear.run(workspace)
        for (const account of latest.accounts) if (account.workspaceId === workspace.id) insert.run(account)
      }
    })()
  } finally {
    db.close()
  }
}
