// A sign-in code is a row among the tokens, so it is listed, revoked and shared between nodes as they are.
// Its hash has a form that no bearer token's has, so the code opens nothing until it is exchanged.
import { randomBytes } from 'node:crypto'
import { addSeconds } from '../../base/clock.js'
import { Refusal } from '../../base/errors.js'
import { Writer } from '../../store/writer.js'
import type { Needs } from '../operations/call.js'
import { findActive } from './directory.js'
import { hashToken } from './identify.js'
import { issue, newSecret, type Issued } from './tokens.js'

const CODE_SECONDS = 15 * 60
const SESSION_SECONDS = 7 * 86_400
const CODE_MARK = 'code:'

function hashCode(code: string): string {
  return CODE_MARK + hashToken(code)
}

function badCode(): Refusal {
  return new Refusal(
    'UNAUTHENTICATED',
    'This sign-in link was already used, or has expired. Sign in with a token, or start the server again for a new link.',
  )
}

/** For whoever runs the server: no caller is checked. */
export function issueSignInCode(writer: Writer, workspaceId: string, name: string): Promise<string> {
  const code = randomBytes(24).toString('base64url')
  return writer.submit(workspaceId, {
    async run(tx) {
      const person = await findActive(tx, name)
      // Every start makes a code, and most are never used.
      for (const old of [...(await tx.liveTokensOf.get(person.id))])
        if (old.hash.startsWith(CODE_MARK) && old.expiresAt! <= tx.now) tx.tokens.remove(old)
      const { token } = issue(tx, person, { label: 'sign-in link', expiresAt: addSeconds(tx.now, CODE_SECONDS) })
      tx.tokens.update(token, { hash: hashCode(code) })
      return code
    },
  })
}

/** Turns the code's row into a token. In the writer, so that of two who race only one gets it. */
export async function signIn({ reader, writer }: Needs<'reader' | 'writer'>, code: string): Promise<Issued> {
  const hash = hashCode(code.trim())
  const found = await reader.token.findUnique({ where: { hash } })
  if (!found) throw badCode()
  const secret = newSecret()
  return writer.submit(found.workspaceId, {
    async run(tx) {
      const token = await tx.tokens.get(found.id)
      if (token?.hash !== hash || token.revokedAt || token.expiresAt! <= tx.now) throw badCode()
      tx.tokens.update(token, {
        hash: hashToken(secret),
        label: 'dashboard sign-in',
        expiresAt: addSeconds(tx.now, SESSION_SECONDS),
      })
      return { token, secret }
    },
  })
}
