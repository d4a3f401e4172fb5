// Only the writer knows which schema a value must fit, and a check is too slow to make there. So a write that needs
// one is undone, and runs again once the check has been made.
import { hash } from 'node:crypto'
import type { Tx } from '../../store/tx.js'

export interface SchemaCheck {
  schema: string
  value: string
}

class Unchecked extends Error {
  constructor(readonly check: SchemaCheck) {
    super('A value has yet to be checked against its schema')
  }
}

function keyOf({ schema, value }: SchemaCheck): string {
  return hash('sha256', `${schema}\n${value}`, 'base64')
}

/** What is wrong with a value, or null. */
export function problemWith(tx: Tx, check: SchemaCheck): string | null {
  const problem = tx.checked?.get(keyOf(check))
  if (problem === undefined) throw new Unchecked(check)
  return problem
}

export async function withSchemaChecks<T>(
  check: (check: SchemaCheck) => Promise<string | null>,
  submit: (checked: Tx['checked']) => Promise<T>,
): Promise<T> {
  for (let checked: Map<string, string | null> | undefined; ;) {
    try {
      return await submit(checked)
    } catch (error) {
      if (!(error instanceof Unchecked)) throw error
      checked = new Map(checked).set(keyOf(error.check), await check(error.check))
    }
  }
}
