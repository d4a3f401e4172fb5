// A run's branch, as the repository around the command has it. The server knows nothing of git.
import { shellWord } from '../../protocol/shell.js'
import { runBranch } from '../../runner/git/branches.js'
import type { Io } from '../terminal/io.js'

export interface Branch {
  name: string
  /** Whether the user's own branch has all of it. */
  merged: boolean
}

export async function branchOf(key: string, io: Pick<Io, 'cwd' | 'env'>): Promise<Branch | null> {
  const { GitError } = await import('../../runner/git/command.js')
  const { Repository } = await import('../../runner/git/repository.js')
  const name = runBranch(key)
  try {
    const repository = await Repository.open(io)
    const tip = await repository.tip(name)
    return tip ? { name, merged: await repository.contains(await repository.head(), tip) } : null
  } catch (error) {
    if (error instanceof GitError) return null
    throw error
  }
}

export function mergeHint(key: string): string {
  return `parley merge ${shellWord(key)}`
}
