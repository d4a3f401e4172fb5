// OpenID Connect's code flow with PKCE. The browser keeps the one secret of a sign-in, so any node can finish it.
import { randomBytes } from 'node:crypto'
import type { Configuration, ServerMetadata } from 'openid-client'
import { invalid, quoteUpTo, Refusal } from '../../base/errors.js'
import { foldAddress } from '../../core/identity/accounts.js'
import { hashToken } from '../../core/identity/identify.js'
import { RateLimiter } from '../../core/identity/rate-limiter.js'
import { cleanText } from '../../core/input/text.js'
import type { Needs } from '../../core/operations/call.js'
import type { Membership } from './rules.js'

export interface ProviderSettings {
  issuer: string
  clientId: string
  clientSecret: string | undefined
  scopes: string[]
  groupsClaim: string
}

/** What the provider says of somebody. */
export interface Identity {
  issuer: string
  subject: string
  /** Only if it is verified. */
  email?: string
  unverifiedEmail?: string
  /** Of their own choosing. */
  username: string
  memberships: Membership[]
}

type Claims = Record<string, unknown>

const TIMEOUT_SECONDS = 10
const MAX_URL_LENGTH = 16_000
/** Anybody may begin or finish a sign-in, and each can make a request to the provider. */
const MAX_A_SECOND = 100
const GOOGLE = 'https://accounts.google.com'

/** Both pass through the provider, and neither gives the verifier away. */
function checksOf(verifier: string): { state: string; nonce: string } {
  return { state: hashToken(`state ${verifier}`), nonce: hashToken(`nonce ${verifier}`) }
}

function checkUrl(field: string, url: string): URL {
  if (/^https?:/.test(url) && url.length <= MAX_URL_LENGTH && URL.canParse(url)) return new URL(url)
  throw invalid(`${field} must be an address of the dashboard, such as https://parley.example.com/sign-in.`)
}

export class Provider {
  private discovered: Promise<Configuration> | undefined
  private readonly limiter: RateLimiter

  constructor(
    private readonly needs: Needs<'clock' | 'log'>,
    readonly settings: ProviderSettings,
  ) {
    this.limiter = new RateLimiter(needs.clock, MAX_A_SECOND)
  }

  async begin(redirectUri: string): Promise<{ url: string; verifier: string }> {
    const { href } = checkUrl('redirectUri', redirectUri)
    const [oidc, config] = await Promise.all([import('openid-client'), this.configuration()])
    const verifier = randomBytes(32).toString('base64url')
    const url = oidc.buildAuthorizationUrl(config, {
      redirect_uri: href,
      scope: this.settings.scopes.join(' '),
      code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
      ...checksOf(verifier),
    })
    return { url: url.href, verifier }
  }

  async finish(callbackUrl: string, verifier: string): Promise<Identity> {
    const url = checkUrl('callbackUrl', callbackUrl)
    const { state, nonce } = checksOf(verifier)
    if (url.searchParams.get('state') !== state)
      throw new Refusal('UNAUTHENTICATED', 'This is not the sign-in that this tab began. Sign in again.')
    const [oidc, config] = await Promise.all([import('openid-client'), this.configuration()])
    const { groupsClaim } = this.settings
    try {
      const checks = { pkceCodeVerifier: verifier, expectedState: state, expectedNonce: nonce }
      const tokens = await oidc.authorizationCodeGrant(config, url, checks)
      const token = tokens.claims()!
      const lacking = ['email_verified', groupsClaim].some((claim) => token[claim] === undefined)
      const asks = lacking && config.serverMetadata().userinfo_endpoint
      const info: Claims = asks ? await oidc.fetchUserInfo(config, tokens.access_token, token.sub) : {}
      return identityOf(token, info, groupsClaim)
    } catch (error) {
      throw this.refusalFor(error)
    }
  }

  private configuration(): Promise<Configuration> {
    this.limiter.take('')
    return (this.discovered ??= discover(this.settings).catch((error: unknown) => {
      this.discovered = undefined
      throw this.refusalFor(error)
    }))
  }

  /** The library's errors hold whole responses, with their tokens, so only their words are logged. */
  private refusalFor(failure: unknown): Refusal {
    const { error, error_description: description, message, cause } = failure as Record<string, unknown>
    const reason = [message, error, description, cause instanceof Error && cause.message].filter(Boolean).join(': ')
    this.needs.log.warn({ issuer: this.settings.issuer, reason: reason.slice(0, 500) }, 'single sign-on failed')
    if (error === 'invalid_grant')
      return new Refusal('UNAUTHENTICATED', 'This sign-in was already used, or has expired. Sign in again.')
    if (typeof error === 'string')
      return new Refusal(
        'UNAUTHENTICATED',
        `The provider refused this sign-in: ${quoteUpTo(300, String(description ?? error))}.`,
      )
    return new Refusal(
      'UNAVAILABLE',
      `The provider ${this.settings.issuer} gave no usable answer, and the server's log says why. Try again, or sign in with a token.`,
    )
  }
}

async function discover({ issuer, clientId, clientSecret }: ProviderSettings): Promise<Configuration> {
  const oidc = await import('openid-client')
  // Some providers fail to decode a Basic header, so it is only for those that take nothing else.
  const methodFor = ({ token_endpoint_auth_methods_supported: methods }: ServerMetadata) =>
    methods?.includes('client_secret_post') ? oidc.ClientSecretPost : oidc.ClientSecretBasic
  return oidc.discovery(
    new URL(issuer),
    clientId,
    undefined,
    clientSecret ? (server, ...rest) => methodFor(server)(clientSecret)(server, ...rest) : oidc.None(),
    { timeout: TIMEOUT_SECONDS, execute: issuer.startsWith('http:') ? [oidc.allowInsecureRequests] : [] },
  )
}

function identityOf(token: Claims & { iss: string; sub: string }, info: Claims, groupsClaim: string): Identity {
  const text = (value: unknown): string | undefined => (typeof value === 'string' && cleanText(value)) || undefined
  const claims = { ...info, ...token }
  // An address and its verification must come from the same answer.
  const source = [token, info].find((one) => one.email_verified !== undefined) ?? claims
  const address = text(source.email)
  const email = address && String(source.email_verified) === 'true' ? foldAddress(address) : undefined
  // Google also verifies a company's address for a private account, which outlasts the job.
  const domain = token.iss === GOOGLE && !claims.hd ? undefined : /@([^@]+)$/.exec(email ?? '')?.[1]
  const groups = [claims[groupsClaim]].flat().flatMap((group) => text(group) ?? [])
  return {
    issuer: token.iss,
    subject: cleanText(token.sub),
    ...(email ? { email } : { unverifiedEmail: address }),
    username: text(claims.preferred_username) ?? text(claims.name) ?? cleanText(token.sub),
    memberships: [
      ...(domain ? [{ kind: 'DOMAIN' as const, name: domain }] : []),
      ...groups.map((name) => ({ kind: 'GROUP' as const, name })),
    ],
  }
}
