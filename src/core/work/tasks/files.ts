import { invalid, quote } from '../../../base/errors.js'
import { Denial } from '../../operations/denials.js'

/** Refuses a path that could lead outside the agents' working directory, on any system and with either slash. */
export function checkPath(path: string): void {
  if (path.trim() === '' || /\p{Cc}/u.test(path))
    throw invalid(`The file path ${quote(path)} is empty or has a control character. Give a plain relative path.`)
  const problem = escapeBy(path.trimStart())
  if (problem)
    throw new Denial(
      `The file path ${quote(path)} ${problem}. Give a relative path that stays inside the working directory.`,
      'INVALID_INPUT',
    )
}

function escapeBy(path: string): string | undefined {
  if (/^([/\\]|~[^/\\]*[/\\]|~$)/.test(path)) return 'is absolute'
  if (/^[a-z]:/i.test(path)) return 'names a drive'
  if (/^([a-z][a-z0-9+.-]*:[/\\]|(file|data|https?):)/i.test(path)) return 'is a URL'
  // A backslash is an ordinary character on POSIX, where "a\b/../.." climbs further than it does on Windows.
  return [/[/\\]/, /\//].some((separator) => climbsOut(path.split(separator)))
    ? 'leaves the working directory by ".."'
    : undefined
}

function climbsOut(segments: string[]): boolean {
  let depth = 0
  for (const segment of segments) {
    // Windows drops spaces from the end of a name.
    const name = segment.trimEnd()
    if (name === '..') depth--
    else if (name !== '.' && name !== '') depth++
    if (depth < 0) return true
  }
  return false
}
