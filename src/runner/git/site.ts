// Where a worker's worktrees go, and how its commands find their scripts from there.
import { existsSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import envPaths from 'env-paths'
import type { Place } from '../executable.js'
import { safeName } from './branches.js'
import { GitError } from './command.js'
import { Repository } from './repository.js'
import type { Site } from './worktree.js'

const INTERPRETER = /^((ba|da|z)?sh|node|tsx|bun|python[\d.]*|ruby|perl|php)$/

/** Throws a GitError that says why this folder cannot have worktrees. */
export async function findSite(place: Place): Promise<Site> {
  const repository = await Repository.open(place)
  await repository.head()
  // Not in the data folder, where an agent would be next door to the admin's token, nor in a cache, which may be emptied.
  const chosen = place.env.PARLEY_WORKTREE_DIR?.trim() || envPaths('parley-worktrees', { suffix: '' }).data
  const all = realPath(resolve(place.cwd, chosen))
  const way = relative(repository.top, all)
  if (way.split(sep)[0] !== '..' && !isAbsolute(way))
    throw new GitError(
      `Worktrees would go to ${all}, inside the checkout, so set PARLEY_WORKTREE_DIR to another folder.`,
    )
  return { repository, folder: join(all, safeName(repository.gitDir)) }
}

function realPath(path: string): string {
  return existsSync(path) || dirname(path) === path ? realpathSync(path) : join(realPath(dirname(path)), basename(path))
}

/** A script that is not committed is in no worktree, so `sh agent.sh` gets the path of the user's own. */
export async function withOwnScript(words: string[], { repository }: Site, cwd: string): Promise<string[]> {
  const at = words.findIndex((word, i) => i > 0 && !word.startsWith('-'))
  const script = words[at]
  if (!script || isAbsolute(script) || !INTERPRETER.test(basename(words[0]!))) return words
  if (!existsSync(resolve(cwd, script)) || !statSync(resolve(cwd, script)).isFile()) return words
  const committed = await repository.git.at(cwd).run(['cat-file', '-e', `HEAD:./${script}`])
  return committed.code === 0 ? words : words.with(at, resolve(cwd, script))
}
