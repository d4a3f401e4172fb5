// Where a path really leads, as seen from an agent's folder.
import { lstatSync, readdirSync, realpathSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'

/** Whoever writes to these can have commands run unasked, or change what is asked. */
const SETTINGS = /^(\.(git|claude|codex|gemini|opencode|agents|mcp\.json|claude\.json)|opencode\.jsonc?)$/i
/** Parley's own data, as a project or a home folder may hold it. */
const PARLEY_DATA = /^(\.parley|admin-token|parley\.db.*)$/i

/** With every link followed. Nothing if that cannot be told, as for a link to a file that is not there yet. */
export function realPathOf(path: string, cwd: string): string | undefined {
  // After a link, ".." does not lead where it seems to.
  if (path.startsWith('~') || path.split(/[\\/]/).includes('..')) return undefined
  const follow = (whole: string): string =>
    lstatSync(whole, { throwIfNoEntry: false }) || dirname(whole) === whole
      ? realpathSync.native(whole)
      : join(follow(dirname(whole)), basename(whole))
  try {
    return follow(resolve(cwd, path))
  } catch {
    return undefined
  }
}

/** Whether a real path is in the folder, and is nothing there that only a person may open up. */
export function isOpenIn(folder: string, real: string, access: 'reading' | 'editing'): boolean {
  const inner = relative(realPathOf(folder, folder) ?? folder, real)
  const parts = inner.split(sep)
  if (parts[0] === '..' || isAbsolute(inner)) return false
  return !parts.some((part) => PARLEY_DATA.test(part) || (access === 'editing' && SETTINGS.test(part)))
}

/** Whether a search through the whole folder could come upon Parley's own data. */
export function mayHoldData(folder: string): boolean {
  return readdirSync(folder).some((name) => PARLEY_DATA.test(name))
}
