// How the doors that cannot page take their large answers' memory from the node's pool.
import type { ServerResponse } from 'node:http'
import { dropIfStalled } from '../base/http.js'
import { View } from '../core/identity/view.js'
import { LIGHT_BYTES, type Read } from '../core/operations/read-pool.js'
import type { ApiCall } from '../services/services.js'
import { lean } from '../store/texts.js'

/** Its rows have `Unread` in the place of long texts. */
export function leanView(call: ApiCall): View<ApiCall> {
  return new View({ ...call, find: lean(call.find) })
}

export type Holding = Pick<Read, 'held' | 'patient'>

/**
 * Waits for memory, and resolves to the way to give it back. It is given back in any case once the response has closed.
 * Once a response has begun it is too late to refuse.
 */
export async function holdMemory(
  call: ApiCall,
  res: ServerResponse,
  bytes: number,
  options?: Holding,
): Promise<() => void> {
  if (bytes <= LIGHT_BYTES) return () => {}
  const { readPool, caller, onGone } = call
  const disconnect = (): boolean => dropIfStalled(res)
  const release = await readPool.take({ caller, bytes, onGone, disconnect, patient: res.headersSent, ...options })
  const stopWatching = onGone(release)
  return () => {
    stopWatching()
    release()
  }
}

/**
 * Holds memory while `send` reads and writes. A function that waits keeps all its variables, even those that it has
 * done with, so a loop leaves large text to `send` and never has it itself.
 */
export async function whileHolding(
  call: ApiCall,
  res: ServerResponse,
  bytes: number,
  send: () => Promise<void>,
): Promise<void> {
  const release = await holdMemory(call, res, bytes)
  await send().finally(release)
}
