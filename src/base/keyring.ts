import { createCipheriv, createDecipheriv, createHmac, hkdfSync } from 'node:crypto'

const CIPHER = 'aes-256-gcm'
const NONCE_BYTES = 12
const TAG_BYTES = 16

/** Where keys come from. Any text with enough randomness is one. */
export interface KeySource {
  /** The key to encrypt with, which is made if there is none yet. */
  current(): string
  /** Every key that may have been used. */
  all(): string[]
}

/** Encrypts what the database must hold but not reveal. */
export class Keyring {
  constructor(private readonly source: KeySource) {}

  /** The nonce is a keyed hash of the text, so under one key equal texts stay equal, and can be compared as they are stored. */
  encrypt(text: string): string {
    const key = this.source.current()
    const nonce = createHmac('sha256', derive(key, 'nonce')).update(text).digest().subarray(0, NONCE_BYTES)
    const cipher = createCipheriv(CIPHER, derive(key, 'cipher'), nonce)
    return Buffer.concat([nonce, cipher.update(text, 'utf8'), cipher.final(), cipher.getAuthTag()]).toString(
      'base64url',
    )
  }

  /** Undefined if no key fits. */
  decrypt(encrypted: string): string | undefined {
    const bytes = Buffer.from(encrypted, 'base64url')
    for (const key of this.source.all()) {
      try {
        const nonce = bytes.subarray(0, NONCE_BYTES)
        const decipher = createDecipheriv(CIPHER, derive(key, 'cipher'), nonce, { authTagLength: TAG_BYTES })
        decipher.setAuthTag(bytes.subarray(-TAG_BYTES))
        return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString()
      } catch {
        // It was encrypted with another key.
      }
    }
    return undefined
  }
}

function derive(key: string, use: string): Buffer {
  return Buffer.from(hkdfSync('sha256', key, 'parley', use, 32))
}
