// What to tell the caller about an open ask. A hint names a command only if that command would work for them.
import type { Ask } from '../../client/base/types.js'
import { offerIn } from '../../protocol/offers.js'
import { shellWord } from '../../protocol/shell.js'
import { WhoAmIDocument, type HeldFragment, type PauseDetailsFragment } from '../generated/operations.js'
import type { Session } from './session.js'

export interface Hints {
  mayAnswer(this: void, ask: Ask): boolean
  /** The command that answers it, or else whose move it is. */
  next(this: void, ask: Ask): string
  /** The commands that end a pause, or else who can. `run` is the run's key if the whole run is paused. */
  unpause(this: void, pause: PauseDetailsFragment, run: string | undefined): string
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
    unpause({ reason, by, thread, ask }, run) {
      const scope = thread?.id ?? (run === undefined ? undefined : `--run ${shellWord(run)}`)
      const mayLift = role ? role !== 'VIEWER' && attended : by?.name === me.name
      if (!mayLift || !scope) return `${role === 'VIEWER' ? 'An operator' : 'A person'} can let it go on.`
      if (reason !== 'BUDGET') return `Go on with "parley resume ${scope}", or end it with "parley abort ${scope}".`
      const double = ask ? ` double it with "parley answer ${ask.id} --approve",` : ''
      return `Raise the budget with "parley budget ${scope} LIMITS",${double} or end the work with "parley abort ${scope}".`
    },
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

/** Why a thread is paused, and then what to do about it. Empty if it is not. */
export function pauseLines({ pause, run }: HeldFragment, hints: Hints): string[] {
  return pause ? [pause.explanation, hints.unpause(pause, run.pause ? run.key : undefined)] : []
}
