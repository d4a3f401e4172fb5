import { Refusal } from '../../base/errors.js'
import type { Actor, ActorKind, Role, Token } from '../../store/models.js'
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
}

export function isLive(token: Pick<Token, 'revokedAt' | 'expiresAt'>, now: number): boolean {
  return token.revokedAt === null && (token.expiresAt === null || token.expiresAt.getTime() > now)
}

export function badToken(): Refusal {
  return new Refusal('UNAUTHENTICATED', 'This token is unknown, expired or revoked. Ask an admin for a new one.')
}

/** In the writer, where a revocation counts from the moment that it commits. */
export async function confirmCaller(tx: Tx, caller: Caller): Promise<Actor> {
  const token = await tx.tokens.get(caller.tokenId)
  if (!token || !isLive(token, tx.now.getTime())) throw badToken()
  return tx.actors.require(caller.id)
}
