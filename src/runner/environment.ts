// What is kept from a task's program.
import type { Environment } from './executable.js'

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
