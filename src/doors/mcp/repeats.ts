// A model has no idempotency keys to give, and calls again when a call seems to have failed. So the key is made from
// the call itself.
import { hash } from 'node:crypto'
import { prefixOf } from '../../base/ids.js'
import { View } from '../../core/identity/view.js'
import { listOf } from '../../core/input/text.js'
import { receiptId, type Keyed } from '../../core/operations/idempotency.js'
import type { ApiCall, ApiView } from '../../services/services.js'
import { outcomeItems } from './outcomes.js'

/** A model that never acknowledges must not be able to use one approval for ever. */
const APPROVAL_REPEAT_MS = 10 * 60_000

/** For a write that can take effect only once in any case, such as an answer. */
export function keyed<Input extends object>(
  { caller }: ApiCall,
  tool: string,
  input: Input,
): Input & { idempotencyKey: string } {
  const json = JSON.stringify(input, (_key, value: unknown) =>
    value && typeof value === 'object' && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  )
  // An attempt's calls name no task or attempt, and must not find another's. Core finds what its earlier runs made.
  return { ...input, idempotencyKey: `mcp${hash('sha256', tool + json + (caller.attempt?.id ?? ''), 'hex')}` }
}

/**
 * For a task or an ask. The same call means the same one until the caller has acknowledged how that ended. After that
 * it means a new one: "run the tests" must not get last week's result, nor "deploy" last week's approval.
 */
export async function keyedUntilAcknowledged<Input extends object>(
  call: ApiCall,
  tool: string,
  input: Input,
): Promise<{ input: Input & Keyed; repeated: boolean }> {
  const series = keyed(call, tool, input).idempotencyKey
  const last = await lastInSeries(call, series)
  const repeated = last !== undefined && (await isOutstanding(new View(call), last.madeId))
  const number = last ? last.number + (repeated ? 0 : 1) : 0
  return { input: { ...input, idempotencyKey: keyInSeries(series, number) }, repeated }
}

async function isOutstanding(view: ApiView, id: string): Promise<boolean> {
  const made =
    prefixOf(id) === 'thr'
      ? await view.find('thread', id)
      : await view.find('ask', prefixOf(id) === 'msg' ? (await view.find('message', id))?.askId : id)
  if (!made) return false
  const ended = 'question' in made ? made.resolvedAt : made.completedAt
  if (!ended) return true
  const approved = 'decision' in made && made.decision === 'APPROVED'
  if (approved && view.call.clock.now() - ended.getTime() > APPROVAL_REPEAT_MS) return false
  return (await outcomeItems(view, made)).length > 0
}

const SERIES_DIGITS = 9

function keyInSeries(series: string, number: number): string {
  return series + String(number).padStart(SERIES_DIGITS, '0')
}

/** The last key of a series that the caller has used, and what it made. */
async function lastInSeries(
  { reader, caller }: ApiCall,
  series: string,
): Promise<{ number: number; madeId: string } | undefined> {
  const idAt = (number: number): string => receiptId(caller.id, keyInSeries(series, number))
  const receipt = await reader.receipt.findFirst({
    where: { id: { gte: idAt(0), lte: idAt(10 ** SERIES_DIGITS - 1) } },
    orderBy: { id: 'desc' },
  })
  if (!receipt) return undefined
  return { number: Number(receipt.id.slice(-SERIES_DIGITS)), madeId: listOf(receipt.madeIds)[0] ?? '' }
}
