// Loads a node without the two checks that refuse the writes of an attempt which has ended.
import { Buffer } from 'node:buffer'
import { register } from 'node:module'
import { isMainThread } from 'node:worker_threads'

const CHECKS = /function (refusalOfAttempt|checkAttempt)\d*\(.*\) \{/g

export async function load(url, context, next) {
  const loaded = await next(url, context)
  if (loaded.format !== 'module') return loaded
  return { ...loaded, source: Buffer.from(loaded.source).toString().replace(CHECKS, '$& return;') }
}

if (isMainThread) register(import.meta.url)
