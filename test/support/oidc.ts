import { generateKeyPairSync } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import Provider from 'oidc-provider'
import { onTestFinished } from 'vitest'
import { Client } from './client.js'

/** For sign-ins without a browser, which stop short of it. */
const NOWHERE = 'http://127.0.0.1/sign-in'
const SECRET = 'the-secret-of-a-test'
const KEY = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' })
const FORM = '<!doctype html><title>Provider</title><form><input name="user" aria-label="User"></form>'

export const verified = (email, groups = []) => ({ email, email_verified: true, groups })

/** A real provider on loopback. `users` has the claims of each subject, and anybody may sign in as any of them. */
export async function startProvider(users, configuration = {}) {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const stop = () => server.close().closeAllConnections()
  onTestFinished(stop)
  const issuer = `http://127.0.0.1:${server.address().port}`
  const redirects = [NOWHERE]
  let provider

  const create = () =>
    new Provider(issuer, {
      clients: [{ client_id: 'parley', client_secret: SECRET, redirect_uris: redirects }],
      jwks: { keys: [KEY] },
      cookies: { keys: [SECRET] },
      pkce: { required: () => true },
      claims: { email: ['email', 'email_verified'], profile: ['name', 'groups'] },
      ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
      features: { devInteractions: { enabled: false } },
      findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...users[sub] }) }),
      renderError: (context, { error }) => void (context.body = error),
      ...configuration,
    })

  server.on('request', async (req, res) => {
    provider ??= create()
    const { pathname, searchParams } = new URL(req.url, issuer)
    if (!pathname.startsWith('/interaction/')) return provider.callback()(req, res)
    const accountId = searchParams.get('user')
    if (!accountId) return res.setHeader('content-type', 'text/html').end(FORM)
    if (!users[accountId]) return provider.interactionFinished(req, res, { error: 'access_denied' })
    const grant = new provider.Grant({ accountId, clientId: 'parley' })
    grant.addOIDCScope('openid email profile')
    return provider.interactionFinished(req, res, { login: { accountId }, consent: { grantId: await grant.save() } })
  })

  /** Does what a browser would, and resolves to the input of `finishSingleSignOn`. */
  async function visit(node, user) {
    const begun = await new Client(() => node.url, undefined).mutate(
      'beginSingleSignOn',
      { redirectUri: NOWHERE },
      'url verifier',
    )
    const cookies = []
    let url = begun.url
    while (url.startsWith(issuer)) {
      const to = url.includes('/interaction/') ? `${url}?user=${user}` : url
      const { headers } = await fetch(to, { redirect: 'manual', headers: { cookie: cookies.join('; ') } })
      cookies.unshift(...headers.getSetCookie().map((cookie) => cookie.split(';')[0]))
      url = new URL(headers.get('location'), issuer).href
    }
    return { callbackUrl: url, verifier: begun.verifier }
  }

  return {
    settings: { PARLEY_OIDC_ISSUER: issuer, PARLEY_OIDC_CLIENT_ID: 'parley', PARLEY_OIDC_CLIENT_SECRET: SECRET },
    /** Call it before the first sign-in. */
    register: (node) => redirects.push(`${node.url}/sign-in`),
    stop,
    visit,
    signIn: async (node, user, more = {}) => finish(node, { ...(await visit(node, user)), ...more }),
  }
}

export async function finish(node, input) {
  const { token } = await new Client(() => node.url, undefined).mutate('finishSingleSignOn', input, 'token')
  return new Client(() => node.url, token)
}
