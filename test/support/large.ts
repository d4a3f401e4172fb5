import { startDelegation } from './delegation.js'

export const PAGE_BYTES = 1_000_000

/** Three of these fit into a page. */
export const large = (label: unknown) => `${label} `.padEnd(300_000, '.')

export const labelOf = (text: string) => text.split(' ')[0]

export const upTo = (count: number) => Array.from({ length: count }, (_, i) => String(i + 1))

/** A thread in which the task is followed by ten large messages to Coder, labelled from 1. */
export async function startLargeThread(settings = {}, ...options) {
  const started = await startDelegation({}, { PARLEY_MAX_PAGE_BYTES: String(PAGE_BYTES), ...settings }, ...options)
  const messages = upTo(10).map((label) => ({ threadId: started.thread.id, type: 'CHAT', content: large(label) }))
  await started.architect.mutate('sendMessages', { messages })
  return started
}
