import { Refusal } from '../../base/errors.js'
import type { Actor, ActorKind, Attempt, Role, Token } from '../../store/models.js'
import type { Tx } from '../../store/tx.js'

/** Whom a token stands for. `id` is the actor's. */
export interface Caller {
  id: string
  name: string
  kind: ActorKind
  role: Role | null
  workspaceId: string
  workspaceName: string
  tokenId: string
  expiresAt: Date | null
  /** Set for an attempt's token, whose `tokenId` is its worker's. */
  attempt?: Pick<Attempt, 'id' | 'subjectId' | 'number'>
  /** Made from the token's secret and never stored. The tokens of a worker's attempts are derived from it. */
  seed?: string
  /** The client found this person's token, and cannot tell who is using it. */
  unconfirmed?: boolean
}

/** The task to which the caller's token confines it. */
export function ownTaskId({ attempt }: Caller): string | undefined {
  return attempt?.number ? attempt.subjectId : undefined
}

export function isLive(token: Pick<Token, 'revokedAt' | 'expiresAt'>, now: number): boolean {
  return token.revokedAt === null && (token.expiresAt === null || token.expiresAt.getTime() > now)
}

export function badToken(): Refusal {
  return new Refusal('UNAUTHENTICATED', 'This token is unknown, expired or revoked. Ask an admin for a new one.')
}

/** Why an attempt's token is refused, if it is. It is good while the attempt goes on in a worker's hands. */
export function refusalOfAttempt(attempt: Attempt | undefined): Refusal | undefined {
  if (attempt?.workerId && !attempt.endedAt) return undefined
  const { outcome = null, stop = null } = attempt ?? {}
  return new Refusal(
    'UNAUTHENTICATED',
    `This token ended with its attempt${outcome ? `, whose outcome is ${outcome}` : ''}. Stop this work.`,
    { outcome, stop },
  )
}

/** In the writer, where a revocation or an attempt's end counts from the moment that it commits. */
export async function confirmCaller(tx: Tx, caller: Caller): Promise<Actor> {
  const token = await tx.tokens.get(caller.tokenId)
  if (!token || !isLive(token, tx.now.getTime())) throw badToken()
  tx.sender = caller.unconfirmed ? 'UNCONFIRMED' : caller.kind
  if (caller.attempt) {
    tx.acting = await tx.attempts.get(caller.attempt.id)
    const refusal = refusalOfAttempt(tx.acting)
    if (refusal) throw refusal
  }
  return tx.actors.require(caller.id)
}
