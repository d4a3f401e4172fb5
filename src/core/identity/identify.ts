// From a token's secret to whom it stands for.
import { createHmac, hash } from 'node:crypto'
import type { Refusal } from '../../base/errors.js'
import type { Attempt } from '../../store/models.js'
import type { Needs } from '../operations/call.js'
import { badToken, isLive, refusalOfAttempt, type Caller } from '../operations/caller.js'

export function hashToken(secret: string): string {
  return hash('sha256', secret, 'base64url')
}

/** Derived and not random, so that a claim whose answer was lost can be given the same token again. */
export function attemptToken(worker: Caller, { id, workerId }: Pick<Attempt, 'id' | 'workerId'>): string {
  return `parley_${id}_${createHmac('sha256', worker.seed!).update(`${id} ${workerId}`).digest('base64url')}`
}

export function attemptIdIn(secret: string): string | undefined {
  return /^parley_(atp_[0-9a-z]{22})_[\w-]{43}$/.exec(secret)?.[1]
}

/** One answer for each secret, in the same few queries however many there are. */
export async function identify(
  { find, clock }: Needs<'find' | 'clock'>,
  secrets: readonly string[],
): Promise<(Caller | Refusal)[]> {
  const hashes = secrets.map(hashToken)
  const attemptIds = secrets.flatMap((secret) => attemptIdIn(secret) ?? [])
  const attempts = attemptIds.length > 0 ? await find('Attempt', { where: { id: { in: attemptIds } } }) : []
  const tokens = await find('Token', { where: { hash: { in: hashes } } })
  if (attempts.length > 0)
    tokens.push(...(await find('Token', { where: { id: { in: attempts.flatMap(({ tokenId }) => tokenId ?? []) } } })))
  const live = tokens.filter((token) => isLive(token, clock.now()))
  const [actors, workspaces] =
    live.length === 0
      ? [[], []]
      : await Promise.all([
          find('Actor', {
            where: { id: { in: live.map(({ actorId }) => actorId) } },
            select: { id: true, name: true, kind: true, role: true },
          }),
          find('Workspace', {
            where: { id: { in: [...new Set(live.map(({ workspaceId }) => workspaceId))] } },
            select: { id: true, name: true },
          }),
        ])
  return secrets.map((secret, i) => {
    const attempt = attempts.find(({ tokenHash }) => tokenHash === hashes[i])
    const ended = attemptIdIn(secret) && refusalOfAttempt(attempt)
    if (ended) return ended
    const token = live.find((one) => (attempt ? one.id === attempt.tokenId : one.hash === hashes[i]))
    const actor = actors.find(({ id }) => id === token?.actorId)
    const workspace = workspaces.find(({ id }) => id === token?.workspaceId)
    if (!token || !actor || !workspace) return badToken()
    return {
      ...actor,
      workspaceId: workspace.id,
      workspaceName: workspace.name,
      tokenId: token.id,
      expiresAt: token.expiresAt,
      attempt: attempt && { id: attempt.id, subjectId: attempt.subjectId, number: attempt.number },
      seed: hashToken(`seed ${secret}`),
    }
  })
}
