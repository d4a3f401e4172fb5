// What is handed in with work that is in git, and how others find its commit there again.
import type { AttachmentInput } from '../../client/base/types.js'
import type { Limits } from '../driver.js'
import type { Repository } from './repository.js'

const CUT = Buffer.from('\n[The diff is too long, and was cut here. The commit has all of it.]\n')

export function metadataOf(commit: string, branch: string, runBranch: string): unknown {
  return { git: { commit, branch, runBranch } }
}

/** Anybody can write metadata, so it counts only if it names a commit on one of these branches. */
export async function commitIn(
  repository: Repository,
  metadata: unknown,
  ...branches: string[]
): Promise<string | undefined> {
  const commit = (metadata as { git?: { commit?: unknown } } | null)?.git?.commit
  if (typeof commit !== 'string' || !/^([0-9a-f]{40}|[0-9a-f]{64})$/.test(commit)) return undefined
  return (await repository.git.commitOf(commit)) === commit && (await repository.isOn(commit, ...branches))
    ? commit
    : undefined
}

/** Nothing if the two have the same files. */
export async function diffOf(
  { git }: Repository,
  base: string,
  commit: string,
  limits: Limits,
): Promise<AttachmentInput | undefined> {
  // It shares a request with the result.
  const maxBytes = Math.max(1, Math.floor(Math.min(limits.maxAttachmentBytes, limits.maxRequestBytes / 4)) - CUT.length)
  const diff = await git.bytes(['diff-tree', '--patch', '--find-renames', base, commit], { maxBytes })
  if (diff.length === 0) return undefined
  const whole = diff.length < maxBytes ? diff : Buffer.concat([diff.subarray(0, diff.lastIndexOf('\n') + 1), CUT])
  return { name: 'changes.diff', contentType: 'text/x-diff', base64: whole.toString('base64') }
}

/** The files that still have the markers of a conflict with this branch. */
export function markedFiles({ git }: Repository, base: string, commit: string, branch: string): Promise<string[]> {
  return git.list(['diff-tree', '-r', '-z', '--name-only', `-S>>>>>>> refs/heads/${branch}`, base, commit])
}
