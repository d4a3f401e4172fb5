// Long arithmetic, in steps between which the node does other work.
import { setImmediate as nextTurn } from 'node:timers/promises'

/** How many rows are gone through in one step. */
const STRIDE = 20_000
/** Putting a group's figures into a response is about as much work as counting this many rows. */
const ROWS_A_GROUP = 200

export async function visitAll<Item>(items: Iterable<Item>, visit: (item: Item) => void): Promise<void> {
  let count = 0
  for (const item of items) {
    visit(item)
    if (++count % STRIDE === 0) await nextTurn()
  }
}

let line: Promise<unknown> = Promise.resolve()
let rowsInStep = 0

/** All of a response's groups are asked for at once. They wait in line, so that their work does not add up in one step. */
export function paced<Value>(rows: number, work: () => Value): Promise<Value> {
  const done = line.then(async () => {
    if ((rowsInStep += rows + ROWS_A_GROUP) > STRIDE) {
      rowsInStep = rows
      await nextTurn()
    }
    return work()
  })
  line = done.then(
    () => {},
    () => {},
  )
  return done
}
