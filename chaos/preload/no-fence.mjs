// Loads a node without the two checks that refuse the writes of an attempt which has ended.
import { register } from 'node:module'
import { isMainThread } from 'node:worker_threads'

const CHECKS = {
  '/core/operations/caller.js': 'refusalOfAttempt',
  '/core/work/attempts/attempt.js': 'checkAttempt',
}

export async function load(url, context, next) {
  const loaded = await next(url, context)
  const name = Object.entries(CHECKS).find(([file]) => url.endsWith(file))?.[1]
  // A module that no longer has the function fails to load.
  return name ? { ...loaded, source: `${loaded.source}\n${name} = () => {}` } : loaded
}

if (isMainThread) register(import.meta.url)
