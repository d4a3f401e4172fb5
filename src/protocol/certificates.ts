// Why a TLS connection was refused. The other end is running, so advice to start it would mislead.

const UNTRUSTED = /SELF_SIGNED_CERT|^UNABLE_TO_(VERIFY_LEAF_SIGNATURE|GET_ISSUER_CERT)|^CERT_UNTRUSTED/

const CAUSES: Record<string, [cause: string, advice: string]> = {
  CERT_HAS_EXPIRED: ['its certificate has expired', "renew it, or correct this machine's clock"],
  CERT_NOT_YET_VALID: ['its certificate is not valid yet', "check this machine's clock"],
  ERR_TLS_CERT_ALTNAME_INVALID: ['its certificate is for another name', 'use a name that the certificate lists'],
  ERR_SSL_WRONG_VERSION_NUMBER: ['it does not speak TLS on that port', "correct the address's scheme or port"],
}

/**
 * The cause and what to do, as the end of a sentence, or undefined for an error that has nothing to do with TLS.
 * `trust` says how to trust an authority of one's own.
 */
export function tlsProblem(
  error: unknown,
  trust = "set NODE_EXTRA_CA_CERTS to the file of its authority's certificate",
): string | undefined {
  if (!error) return undefined
  // fetch wraps the error as `cause`, and a WebSocket's event as `error`.
  const { code, cause, error: wrapped } = error as { code?: unknown; cause?: unknown; error?: unknown }
  if (typeof code !== 'string' || !/CERT|SIGNATURE|^INVALID_(CA|PURPOSE)$|^ERR_SSL_WRONG_VERSION/.test(code))
    return tlsProblem(cause ?? wrapped, trust)
  const [why, advice] = UNTRUSTED.test(code)
    ? ['its certificate is not from an authority that Node.js trusts', trust]
    : (CAUSES[code] ?? ['a certificate was refused', 'have its operator check the certificates'])
  return `${why} (${code}), so ${advice}`
}
