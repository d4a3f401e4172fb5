import { useMutation } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { request } from '../api/request'
import { session, signedOutBecause } from '../api/session'
import { Stored } from '../api/stored'
import { BeginSingleSignOnDocument, FinishSingleSignOnDocument } from '../generated/operations'
import { Field, Form, Problem } from '../ui/form'

const CALLBACK = '/sign-in'
/** In this tab's own storage, so that no other page can finish its sign-in or make it finish another's. */
const BEGUN = 'parley.signing-in'

interface Begun {
  verifier: string
  workspace?: string
  /** The page that was asked for. */
  path: string
}

const lastWorkspace = new Stored<string>('parley.workspace', '')

async function begin(workspace: string | undefined): Promise<void> {
  const input = { redirectUri: location.origin + CALLBACK }
  const { url, verifier } = (await request(BeginSingleSignOnDocument, { input }, '')).beginSingleSignOn
  lastWorkspace.set(workspace ?? '')
  sessionStorage.setItem(BEGUN, JSON.stringify({ verifier, workspace, path: location.pathname + location.search }))
  location.assign(url)
}

/** Exchanges the provider's answer, if the page was opened by one. It leaves the address bar first. */
export async function finishSingleSignOn(): Promise<void> {
  if (location.pathname !== CALLBACK) return
  const { href: callbackUrl, search } = location
  history.replaceState(null, '', '/')
  if (!search) return
  try {
    const { verifier = '', workspace, path = '/' } = JSON.parse(sessionStorage.getItem(BEGUN) ?? '{}') as Partial<Begun>
    sessionStorage.removeItem(BEGUN)
    history.replaceState(null, '', location.origin + path)
    const input = { callbackUrl, verifier, workspace }
    session.set((await request(FinishSingleSignOnDocument, { input }, '')).finishSingleSignOn)
  } catch (error) {
    signedOutBecause.set((error as Error).message)
  }
}

export function SingleSignOn({ issuer }: { issuer: string }): ReactNode {
  const { mutate, error, isPending } = useMutation({ mutationFn: begin })
  return (
    <Form className="stack tight" onSend={(form) => mutate(form.text('workspace'))}>
      <button type="submit" className="button primary" aria-busy={isPending}>
        <span className="clip">Continue with {new URL(issuer).hostname}</span>
      </button>
      <Problem error={error} />
      <details open={!!lastWorkspace.get()}>
        <summary className="small muted">Choose a workspace</summary>
        <Field label="Workspace">
          <input name="workspace" placeholder="default" defaultValue={lastWorkspace.get()} />
        </Field>
      </details>
    </Form>
  )
}
