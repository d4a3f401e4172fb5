import { mkdir, open, readdir, rename, rm, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { createGzip } from 'node:zlib'
import { randomMark } from '../../base/ids.js'
import type { Workspace } from '../../store/models.js'

const PARTIAL = '.partial'
/** Another node may be writing to the same folder. */
const ABANDONED_MS = 3600 * 1000

/**
 * Writes one archive, and resolves to its path inside `root` once it would survive a power failure. It has its
 * name only when it is complete.
 */
export async function writeArchive(
  root: string,
  workspace: Pick<Workspace, 'id' | 'name'>,
  now: Date,
  text: AsyncIterable<string>,
  signal: AbortSignal,
): Promise<string> {
  const folderName = [...(workspace.name.slice(0, 40).match(/[a-z0-9]+/gi) ?? []), workspace.id].join('-')
  const name = `${now.toISOString().replace(/[-:]|\.\d+/g, '')}-${randomMark()}.jsonl.gz`
  const folder = join(root, folderName)
  const partial = join(folder, `.${name}${PARTIAL}`)
  const firstMade = await mkdir(folder, { recursive: true, mode: 0o700 })
  await removeAbandoned(folder)
  const file = await open(partial, 'wx', 0o600)
  try {
    await pipeline(
      text,
      createGzip(),
      async (compressed: AsyncIterable<Buffer>) => {
        for await (const chunk of compressed) await file.appendFile(chunk)
      },
      { signal },
    )
    await file.sync()
    await file.close()
    await rename(partial, join(folder, name))
  } catch (error) {
    await file.close()
    await rm(partial, { force: true })
    throw error
  }
  const top = dirname(firstMade ?? folder)
  for (let path = folder; path !== top; path = dirname(path)) await syncFolder(path)
  await syncFolder(top)
  return `${folderName}/${name}`
}

async function syncFolder(path: string): Promise<void> {
  // Windows cannot open a folder, and journals its entries itself.
  if (process.platform === 'win32') return
  const folder = await open(path, 'r')
  await folder.sync().finally(() => folder.close())
}

async function removeAbandoned(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    if (!name.endsWith(PARTIAL)) continue
    const found = await stat(join(folder, name)).catch(() => undefined)
    if (found && Date.now() - found.mtimeMs > ABANDONED_MS) await rm(join(folder, name), { force: true })
  }
}
