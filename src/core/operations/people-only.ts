import { Refusal } from '../../base/errors.js'
import type { Tx } from '../../store/tx.js'
import { Denial } from './denials.js'

/**
 * Guards an act that only people may do, such as deciding an approval or lifting a limit. It refuses an agent, and a
 * person's token that a client merely found, until somebody confirms. Roles are checked separately.
 * `act` follows "Only a person may", and is all that the person reads before they confirm.
 */
export function requirePerson(tx: Tx, act: string): void {
  if (tx.sender === 'AGENT') throw new Denial(`Only a person may ${act}, so leave it to people.`)
  if (tx.sender === 'UNCONFIRMED')
    throw new Refusal('FORBIDDEN', `Only a person may ${act}, and none has confirmed this.`, { toConfirm: act })
}
