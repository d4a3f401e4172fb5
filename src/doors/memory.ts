// How the doors that cannot page take their large answers' memory from the node's pool.
import type { ServerResponse } from 'node:http'
import { LIGHT_BYTES } from '../core/operations/read-pool.js'
import type { ApiCall } from '../services/services.js'
import { bytesIn, lean, withTexts } from '../store/texts.js'
import { View } from '../core/identity/view.js'

/** Its rows have `Unread` in the place of long texts. */
export function leanView(call: ApiCall): View<ApiCall> {
  return new View({ ...call, find: lean(call.find) })
}

/** Waits for memory, and resolves to the way to give it back. Once a response has begun it is too late to refuse. */
async function take({ readPool, caller, onGone }: ApiCall, res: ServerResponse, bytes: number): Promise<() => void> {
  if (bytes <= LIGHT_BYTES) return () => {}
  return readPool.take({ caller, bytes, onGone, patient: res.headersSent, disconnect: () => res.destroy() })
}

/** Holds memory for an answer until its response has closed. A request may do so once. */
export async function holdMemory(call: ApiCall, res: ServerResponse, bytes: number): Promise<void> {
  call.onGone(await take(call, res, bytes))
}

/** Gives lean rows with their texts, once. It holds their memory until the loop that takes them goes on or ends. */
export async function* whileHolding<Row extends object>(
  call: ApiCall,
  res: ServerResponse,
  rows: Row[],
): AsyncGenerator<Row[]> {
  const release = await take(call, res, bytesIn(...rows))
  try {
    yield await withTexts(call, rows)
  } finally {
    release()
  }
}
