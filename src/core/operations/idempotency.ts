import { hash } from 'node:crypto'
import { invalid, Refusal } from '../../base/errors.js'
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

/** Makes a write happen once for its idempotency key. Without a key it changes nothing. */
export class Once {
  private readonly receipt: { id: string; inputHash: string } | undefined

  constructor(call: Call, operationName: string, input: Keyed) {
    const key = input.idempotencyKey
    if (key == null) return
    if (key === '' || key.length > MAX_KEY_LENGTH)
      throw invalid(`idempotencyKey must have 1 to ${MAX_KEY_LENGTH} characters. A UUID does well.`)
    const inputHash = hash('sha256', operationName + canonical(input, false), 'base64url')
    this.receipt = { id: receiptId(call.caller.id, key), inputHash }
  }

  readonly prefetch = async (tx: Tx): Promise<unknown> => this.receipt && tx.receipts.get(this.receipt.id)

  /** The ids made the first time, if this is a repeat. */
  async madeBefore(tx: Tx): Promise<string[] | undefined> {
    const found = this.receipt && (await tx.receipts.get(this.receipt.id))
    if (!found) return undefined
    const ids = listOf(found.madeIds)
    if (found.inputHash === this.receipt?.inputHash) return ids
    throw new Refusal(
      'CONFLICT',
      'This idempotencyKey was used with different input. Repeat that input exactly, or use a new key.',
      { existingId: ids[0] },
    )
  }

  remember(tx: Tx, ids: string[]): void {
    if (this.receipt)
      tx.receipts.insert({
        id: this.receipt.id,
        inputHash: this.receipt.inputHash,
        workspaceId: tx.workspaceId,
        madeIds: JSON.stringify(ids),
        createdAt: tx.now,
      })
  }

  /** The rows that `make` made, now or the first time. A repeat meets no rule about state. */
  async many<T extends { id: string }>(tx: Tx, rows: Rows<T>, make: () => Promise<T[]>): Promise<T[]> {
    const ids = await this.madeBefore(tx)
    if (!ids) {
      const made = await make()
      this.remember(
        tx,
        made.map((row) => row.id),
      )
      return made
    }
    const found = (await Promise.all(ids.map((id) => rows.get(id)))).filter((row) => row !== undefined)
    if (found.length === ids.length && !found.some((row) => 'deletedAt' in row && row.deletedAt)) return found
    throw new Refusal('NOT_FOUND', 'What this idempotencyKey made has been deleted. Use a new key to make another.', {
      existingId: ids[0],
    })
  }

  async one<T extends { id: string }>(tx: Tx, rows: Rows<T>, make: () => Promise<T>): Promise<T> {
    if (!this.receipt) return make()
    const [row] = await this.many(tx, rows, async () => [await make()])
    return row as T
  }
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
