// What a task's program is told, and what is kept from it.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import type { Thread } from '../client/base/types.js'
import { findExecutable, type Environment, type Place } from './executable.js'

/** A server's settings, which would give the program all of Parley's data. They may also be the program's own. */
export const STORES = ['DATABASE_URL', 'REDIS_URL']

const SECRET = /^PARLEY_(\w+_)?(TOKEN|SECRET|KEY|PASSWORD)$/i
/** Shorter secrets could turn up in a value by chance. */
const DISTINCTIVE_LENGTH = 12

/** Without Parley's secrets, under whatever name they have been copied. */
export function withoutSecrets(env: Environment, callerToken: string, keep: string[]): Environment {
  const named = Object.entries(env).flatMap(([name, value]) => (SECRET.test(name) && value?.trim()) || [])
  const secrets = [callerToken, ...named].filter((secret) => secret.length >= DISTINCTIVE_LENGTH)
  const isSecret = (name: string, value: string): boolean =>
    SECRET.test(name) ||
    name === 'PARLEY_DATA_DIR' ||
    (STORES.includes(name) && !keep.includes(name)) ||
    secrets.some((secret) => value.includes(secret))
  return Object.fromEntries(Object.entries(env).filter(([name, value = '']) => !isSecret(name, value)))
}

/** A name that is undefined hides what an outer `parley work` set. */
export function aboutTask({ id, attempt, child, capability, arguments: given }: Thread): Environment {
  return {
    PARLEY_AGENT: child?.name,
    PARLEY_THREAD_ID: id,
    PARLEY_ATTEMPT: String(attempt),
    PARLEY_CAPABILITY: capability ?? undefined,
    PARLEY_ARGUMENTS: given == null ? undefined : JSON.stringify(given),
  }
}

/** A PATH on which the program finds `parley`, even where it was never installed. */
export function pathWithParley(place: Place, command: string[]): { env: Environment; remove(): void } {
  if (process.platform === 'win32' || findExecutable('parley', place)) return { env: {}, remove() {} }
  const folder = mkdtempSync(join(place.env.TMPDIR || tmpdir(), 'parley-work-'))
  const words = command.map((word) => `'${word.replaceAll("'", "'\\''")}'`)
  writeFileSync(join(folder, 'parley'), `#!/bin/sh\nexec ${words.join(' ')} "$@"\n`, { mode: 0o700 })
  return {
    env: { PATH: `${place.env.PATH ?? '/usr/bin:/bin'}${delimiter}${folder}` },
    remove: () => rmSync(folder, { recursive: true, force: true }),
  }
}
