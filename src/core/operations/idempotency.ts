import { hash } from 'node:crypto'
import { invalid, Refusal } from '../../base/errors.js'
import { prefixOf } from '../../base/ids.js'
import type { Attempt } from '../../store/models.js'
import type { Rows } from '../../store/rows.js'
import type { Tx } from '../../store/tx.js'
import type { Maybe } from '../input/checks.js'
import { listOf } from '../input/text.js'
import type { Call } from './call.js'

const MAX_KEY_LENGTH = 256
/** The user's own JSON, in which a null is a value and not a way to leave a field out. */
const VERBATIM = new Set(['metadata', 'arguments'])

export interface Keyed {
  idempotencyKey?: Maybe<string>
}

/** A receipt is the stored record of a key that an actor has used. */
export function receiptId(actorId: string, key: string): string {
  return `${actorId}:${key}`
}

/**
 * Makes a write happen once for its idempotency key. With an attempt's token it also happens once for its turn: a turn
 * that runs again finds what the same input made before, the first time for the first such call, and so on.
 */
export class Once {
  private readonly id: string | undefined
  /** An attempt's number is no part of its input, so that the next attempt can repeat it. */
  private readonly inputHash: string = ''

  /** `everyRun` is for a write that a turn which runs again makes again, such as a status. */
  constructor(
    private readonly call: Call,
    private readonly operationName: string,
    private readonly input: Keyed,
    private readonly everyRun = false,
  ) {
    const key = input.idempotencyKey
    if (key == null) return
    if (key === '' || key.length > MAX_KEY_LENGTH)
      throw invalid(`idempotencyKey must have 1 to ${MAX_KEY_LENGTH} characters. A UUID does well.`)
    this.id = receiptId(call.caller.id, key)
    this.inputHash = this.hashWith(call.caller.attempt && { attempt: null })
  }

  readonly prefetch = async (tx: Tx): Promise<unknown> => this.id && tx.receipts.get(this.id)

  /** The ids made the first time, if this is a repeat. */
  async madeBefore(tx: Tx): Promise<string[] | undefined> {
    const found = this.id && (await tx.receipts.get(this.id))
    if (!found) return undefined
    const ids = listOf(found.madeIds)
    if (found.inputHash === this.inputHash || found.inputHash === this.hashWith({ attempt: null })) return ids
    throw new Refusal(
      'CONFLICT',
      'This idempotencyKey was used with different input. Repeat that input exactly, or use a new key.',
      { existingId: ids[0] },
    )
  }

  remember(tx: Tx, ids: string[], id = this.id): void {
    if (!id) return
    const made = { madeIds: JSON.stringify(ids), attemptId: tx.acting?.id ?? null, createdAt: tx.now }
    const earlier = tx.receipts.peek(id)
    if (earlier) tx.receipts.update(earlier, made)
    else tx.receipts.insert({ id, inputHash: this.inputHash, workspaceId: tx.workspaceId, ...made })
  }

  /** The rows that `make` made, now or the first time. A repeat meets no rule about state. */
  async many<T extends { id: string }>(tx: Tx, rows: Rows<T>, make: () => Promise<T[]>): Promise<T[]> {
    const ids = await this.madeBefore(tx)
    let made = ids && (await stillThere(rows, ids))
    if (ids && !made) {
      throw new Refusal('NOT_FOUND', 'What this idempotencyKey made has been deleted. Use a new key to make another.', {
        existingId: ids[0],
      })
    }
    const acting = this.everyRun ? undefined : tx.acting
    if (made && (!acting || tx.receipts.peek(this.id!)?.attemptId === acting.id)) return made

    const place = acting && (await this.placeInTurn(tx, acting))
    if (place?.earlier) made ??= await stillThere(rows, place.earlier)
    if (!made || (await holdsSpentAsk(tx, made))) made = await make()
    const madeIds = made.map((row) => row.id)
    this.remember(tx, madeIds)
    if (place) this.remember(tx, madeIds, place.id)
    return made
  }

  async one<T extends { id: string }>(tx: Tx, rows: Rows<T>, make: () => Promise<T>): Promise<T> {
    if (!this.id && !tx.acting) return make()
    const [row] = await this.many(tx, rows, async () => [await make()])
    return row as T
  }

  /** The receipt for the turn's next call with this input, and what an earlier run of the turn made with that call. */
  private async placeInTurn(tx: Tx, acting: Attempt): Promise<{ id: string; earlier: string[] | undefined }> {
    const calls = `${acting.itemId}:${this.hashWith({ attempt: null, idempotencyKey: null })}`
    for (let nth = 1; ; nth++) {
      const id = receiptId(this.call.caller.id, `${calls}:${nth}`)
      const receipt = await tx.receipts.get(id)
      if (receipt?.attemptId !== acting.id) return { id, earlier: receipt && listOf(receipt.madeIds) }
    }
  }

  private hashWith(changes: object | undefined): string {
    const input = changes ? { ...this.input, ...changes } : this.input
    return hash('sha256', this.operationName + canonical(input, false), 'base64url')
  }
}

async function stillThere<T extends { id: string }>(rows: Rows<T>, ids: string[]): Promise<T[] | undefined> {
  const found = (await Promise.all(ids.map((id) => rows.get(id)))).filter((row) => row !== undefined)
  return found.length === ids.length && !found.some((row) => 'deletedAt' in row && row.deletedAt) ? found : undefined
}

/**
 * An approval is for one action. An attempt that read it may have acted on it, so the next one asks again. It does so
 * too for an ask that was withdrawn, as a program withdraws its own when its worker is killed.
 */
async function holdsSpentAsk(tx: Tx, rows: { id: string; askId?: string | null }[]): Promise<boolean> {
  const askIds = rows.map(({ id, askId }) => askId ?? id).filter((id) => prefixOf(id) === 'ask')
  return (await Promise.all(askIds.map((id) => tx.asks.get(id)))).some(
    (ask) => ask?.usedAt || ask?.status === 'CANCELLED',
  )
}

/** The same text for the same input, whatever the order of its keys. */
function canonical(value: unknown, verbatim: boolean): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value)
  if (Array.isArray(value)) return `[${value.map((item) => canonical(item, verbatim)).join()}]`
  const fields: string[] = []
  for (const key of Object.keys(value).sort()) {
    const item = (value as Record<string, unknown>)[key]
    if (item !== undefined && (verbatim || item !== null))
      fields.push(`${JSON.stringify(key)}:${canonical(item, verbatim || VERBATIM.has(key))}`)
  }
  return `{${fields.join()}}`
}
