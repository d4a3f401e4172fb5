import type { Actor } from '../../store/models.js'
import { Denial } from '../operations/denials.js'

type Holder = Pick<Actor, 'role'>

/** An admin is an operator too. */
export function isOperator(actor: Holder): boolean {
  return actor.role === 'ADMIN' || actor.role === 'OPERATOR'
}

export function requireAdmin(actor: Holder, action: string): void {
  if (actor.role !== 'ADMIN') throw new Denial(`Only an admin may ${action}. Ask one to do it.`)
}

export function requireWriter(actor: Holder): void {
  if (actor.role === 'VIEWER') throw new Denial('A viewer only reads. Ask an admin for the OPERATOR role.')
}
