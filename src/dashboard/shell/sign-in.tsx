import { useMutation } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { useLive } from '../api/hooks'
import { request } from '../api/request'
import { endSession, session, signedOutBecause } from '../api/session'
import { useWatched } from '../api/stored'
import { keepUnsentFor } from '../api/unsent'
import { MeDocument, RevokeTokenDocument, SignInDocument, SingleSignOnDocument } from '../generated/operations'
import logo from './logo.svg'
import { Field, Form, Problem } from '../ui/form'
import { ReadFailure } from '../ui/page'
import { SingleSignOn } from './single-sign-on'

/** Exchanges the code of a sign-in link, if the page was opened by one. It leaves the address bar first. */
export async function signInByLink(): Promise<void> {
  const code = new URLSearchParams(location.hash.slice(1)).get('code')
  if (!code) return
  history.replaceState(null, '', location.pathname + location.search)
  try {
    session.set((await request(SignInDocument, { input: { code } }, '')).signIn)
  } catch (error) {
    signedOutBecause.set((error as Error).message)
  }
}

/** A pasted token may be in use elsewhere, and is only forgotten. */
export async function signOut(): Promise<void> {
  const { token, tokenId } = session.get() ?? {}
  keepUnsentFor(undefined)
  endSession()
  if (!tokenId) return
  await request(RevokeTokenDocument, { input: { tokenId } }, token).catch(() =>
    signedOutBecause.set('You are signed out here, but the token could not be revoked. It expires within seven days.'),
  )
}

async function signInByToken(pasted: string): Promise<void> {
  const token = pasted.replace(/^bearer\s+/i, '')
  if (!/^[\x21-\x7e]+$/.test(token)) throw new Error('That has spaces or characters that no token has. Copy it again.')
  const { me } = await request(MeDocument, {}, token)
  if (me.__typename !== 'Person') throw new Error(`That is the token of the agent ${me.name}. Sign in with a person's.`)
  session.set({ token })
}

export function SignIn(): ReactNode {
  const reason = useWatched(signedOutBecause)
  const { mutate, error, isPending } = useMutation({ mutationFn: signInByToken })
  const offer = useLive(SingleSignOnDocument, {}, {})
  const provider = offer.data?.singleSignOn
  return (
    <main className="gate">
      <title>Sign in · Parley</title>
      <div className="stack panel">
        <img src={logo} alt="" width={40} height={40} />
        <h1>Sign in to Parley</h1>
        {reason && !error && <Problem error={{ message: reason }} />}
        <ReadFailure error={offer.error} what="The ways to sign in" retry={offer.refetch} />
        {provider && <SingleSignOn issuer={provider.issuer} />}
        <Form className="stack" onSend={(form) => mutate(form.text('token') ?? '')}>
          <Field label={provider ? 'Or use a token' : 'Token'}>
            <input
              name="token"
              type="password"
              required
              autoFocus
              autoComplete="current-password"
              placeholder="parley_…"
            />
          </Field>
          <Problem error={error} />
          <button type="submit" className={provider ? 'button' : 'button primary'} aria-busy={isPending}>
            Sign in
          </button>
          <p className="small muted">
            If you run this server, open the link that it printed when it started, or paste <code>admin-token</code>{' '}
            from its data folder. Otherwise, ask an admin for a token.
          </p>
        </Form>
      </div>
    </main>
  )
}
