import { mkdirSync, renameSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { StartupError } from '../base/errors.js'
import { randomMark } from '../base/ids.js'
import { adminTokenFile, readTokenFile } from '../base/data-folder.js'
import { adoptAdminToken } from '../core/identity/bootstrap.js'
import { newSecret } from '../core/identity/tokens.js'
import { Writer } from '../store/writer.js'
import type { Config } from './config.js'

/** Sees to it that the admin has a working token. Resolves to the file that holds it, unless it is a setting. */
export async function ensureAdminToken(
  writer: Writer,
  workspaceId: string,
  { adminToken, dataDir }: Config,
): Promise<string | undefined> {
  if (adminToken !== undefined) {
    if (await adoptAdminToken(writer, workspaceId, adminToken, 'setting')) return undefined
    throw new StartupError("PARLEY_ADMIN_TOKEN is another actor's token, so choose a different one.")
  }
  const file = adminTokenFile(dataDir)
  const { bytes, token: saved } = onFile(file, () => readTokenFile(file))
  if (saved && (await adoptAdminToken(writer, workspaceId, saved, 'file'))) {
    // A shell's $(cat …) drops only the final newline.
    if (![saved, `${saved}\n`].includes(bytes.toString())) save(file, saved)
    return file
  }
  // Saved before it is adopted, so that a crash in between leaves no token that nobody has.
  const secret = newSecret()
  save(file, secret)
  await adoptAdminToken(writer, workspaceId, secret, 'file')
  return file
}

function save(file: string, secret: string): void {
  onFile(file, () => {
    const draft = `${file}.${randomMark()}`
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
    writeFileSync(draft, `${secret}\n`, { mode: 0o600, flush: true })
    renameSync(draft, file)
  })
}

function onFile<T>(file: string, work: () => T): T {
  try {
    return work()
  } catch (error) {
    throw new StartupError(
      `Cannot keep the admin token in ${file} (${(error as NodeJS.ErrnoException).code}), so choose another --data-dir or set PARLEY_ADMIN_TOKEN.`,
    )
  }
}
