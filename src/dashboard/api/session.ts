import { createContext, use } from 'react'
import type { Role } from '../generated/operations'
import { Stored, Watched } from './stored'

export interface Session {
  token: string
  /** Known for a token that a sign-in link made, which signing out therefore revokes. */
  tokenId?: string
}

export const session = new Stored<Session | null>('parley.session', null)

/** Why the sign-in form is showing, unless that was asked for. */
export const signedOutBecause = new Watched<string | undefined>(undefined)

export function endSession(reason?: string): void {
  signedOutBecause.set(reason)
  session.set(null)
}

export interface Me {
  id: string
  name: string
  role: Role
  workspace: string
  /** These decide which controls show. The server decides what is allowed. */
  canWrite: boolean
  isAdmin: boolean
}

export const MeContext = createContext<Me | null>(null)

export function useMe(): Me {
  return use(MeContext)!
}
