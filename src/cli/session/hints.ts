// What to tell the caller about an open ask. A hint names a command only if that command would work for them.
import type { Ask } from '../../client/base/types.js'
import { offerIn } from '../../protocol/offers.js'
import { WhoAmIDocument } from '../generated/operations.js'
import type { Session } from './session.js'

export interface Hints {
  mayAnswer(this: void, ask: Ask): boolean
  /** The command that answers it, or else whose move it is. */
  next(this: void, ask: Ask): string
}

export async function hintsFor(session: Session): Promise<Hints> {
  const { io, credentials } = session
  const { me } = await session.request(WhoAmIDocument, {})
  const role = 'role' in me ? me.role : undefined
  // A coding agent that was started from a terminal shares it, but reads the output through pipes.
  const attended = !credentials.found || (Boolean(io.stdout.isTTY || io.stderr.isTTY) && io.terminal() !== undefined)
  const mayAnswer = ({ __typename, needsApproval, from, to }: Ask): boolean => {
    if (role) return role !== 'VIEWER' && (attended || !needsApproval)
    return !needsApproval && from.name !== me.name && (to ? to.name === me.name : __typename === 'Question')
  }
  return {
    mayAnswer,
    next(ask) {
      const decisions = `--approve (or ${offerIn(ask) ? '--always, or ' : ''}--reject)`
      if (mayAnswer(ask)) return `parley answer ${ask.id} ${ask.needsApproval ? decisions : 'TEXT'}`
      const who = role === 'VIEWER' ? 'an operator' : 'a person'
      return ask.needsApproval
        ? `${who} decides ${ask.id}, in the dashboard or at their own terminal`
        : `${ask.id} waits for ${ask.to && ask.to.name !== me.name ? ask.to.name : who} to answer`
    },
  }
}
