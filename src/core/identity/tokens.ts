import { randomBytes } from 'node:crypto'
import { addSeconds } from '../../base/clock.js'
import { notFound, quote } from '../../base/errors.js'
import { newId } from '../../base/ids.js'
import type { Actor, Prisma, Token } from '../../store/models.js'
import type { Tx } from '../../store/tx.js'
import { checkDuration, checkName, type Maybe } from '../input/checks.js'
import type { Call } from '../operations/call.js'
import { requirePerson } from '../operations/people-only.js'
import { Denial } from '../operations/denials.js'
import { operation } from '../operations/operation.js'
import { findActive, idOfName, isRootAdmin } from './directory.js'
import { confirmBeyondGrants, coversRights } from './grants.js'
import { hashToken } from './identify.js'
import { requireWithinTask } from './lookup.js'

export interface Issued {
  token: Token
  /** Shown once. Only its hash is stored. */
  secret: string
}

export function newSecret(): string {
  return `parley_${randomBytes(32).toString('base64url')}`
}

export function issue(
  tx: Tx,
  actor: Actor,
  options: { secret?: string; label?: string | null; expiresAt?: Date | null } = {},
): Issued {
  if (actor.kind === 'PERSON') requirePerson(tx, `make a token for the ${actor.role} ${quote(actor.name)}`)
  const { secret = newSecret(), label = null, expiresAt = null } = options
  const row = {
    id: newId('tok'),
    workspaceId: actor.workspaceId,
    actorId: actor.id,
    hash: hashToken(secret),
    label,
    createdAt: tx.now,
    expiresAt,
    revokedAt: null,
  }
  return { token: tx.tokens.insert(row), secret }
}

export function revoke(tx: Tx, tokens: Token[]): void {
  for (const token of tokens) {
    tx.tokens.update(token, { revokedAt: token.revokedAt ?? tx.now })
    tx.noteAccessChange()
  }
}

/** An admin manages everybody but the root admin, and a spawning agent those that it registered. */
export function manages(tx: Tx, me: Actor, actor: Actor): boolean {
  if (me.role === 'ADMIN') return me.id === actor.id || !isRootAdmin(tx.workspace.name, actor)
  return me.canSpawn && actor.registrarId === me.id
}

export const issueToken = operation<
  { actor: string; label?: Maybe<string>; expireAfterSeconds?: Maybe<number> },
  Issued
>('issueToken', (input) => {
  const label = input.label == null ? null : checkName('label', input.label)
  checkDuration('expireAfterSeconds', input.expireAfterSeconds)
  return {
    async run(tx, me) {
      const actor = await findActive(tx, input.actor)
      if (!manages(tx, me, actor) || !coversRights(me, actor)) {
        throw new Denial(
          "Only an admin, or the agent that registered it and has all its grants, may issue an actor's tokens. Ask one of them.",
        )
      }
      if (actor.kind === 'AGENT') await confirmBeyondGrants(tx, `make a token for ${quote(actor.name)}`, actor)
      return issue(tx, actor, {
        label,
        expiresAt: input.expireAfterSeconds == null ? null : addSeconds(tx.now, input.expireAfterSeconds),
      })
    },
  }
})

export const revokeToken = operation<{ tokenId: string }, Token>('revokeToken', ({ tokenId }) => ({
  async run(tx, me) {
    const token = await tx.tokens.get(tokenId)
    const holder = token && (await tx.actors.require(token.actorId))
    if (!holder || (me.role !== 'ADMIN' && holder.id !== me.id && holder.registrarId !== me.id))
      throw notFound('token', tokenId)
    if (holder.id !== me.id && !manages(tx, me, holder))
      throw new Denial(`You do not manage ${quote(holder.name)}, so you may not revoke its tokens. Ask whoever does.`)
    if (holder.id === me.id) await requireWithinTask(tx, null)
    revoke(tx, [token])
    return token
  },
}))

/** An admin sees every token. Others see their own, and those of the agents that they registered. */
export async function tokensWhere(call: Call, actor: Maybe<string>): Promise<Prisma.TokenWhereInput> {
  const { workspaceId, id, role } = call.caller
  const where = { workspaceId, actorId: await idOfName(call, actor) }
  return role === 'ADMIN' ? where : { ...where, actor: { OR: [{ id }, { registrarId: id, kind: 'AGENT' }] } }
}
