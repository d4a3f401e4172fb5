// Long arithmetic, in steps between which the node does other work.
import { setImmediate as nextTurn } from 'node:timers/promises'

/** How many rows are gone through in one step. */
const STRIDE = 20_000
/** Putting a group's figures into a response is about as much work as counting this many rows. */
const ROWS_A_GROUP = 200

export async function visitAll<Item>(items: Item[], visit: (item: Item, place: number) => void): Promise<void> {
  for (let start = 0; start < items.length; start += STRIDE) {
    if (start > 0) await nextTurn()
    const end = Math.min(items.length, start + STRIDE)
    for (let place = start; place < end; place++) visit(items[place]!, place)
  }
}

export async function listsBy<Item, Key>(items: Item[], keyOf: (item: Item) => Key): Promise<Map<Key, Item[]>> {
  const lists = new Map<Key, Item[]>()
  await visitAll(items, (item) => {
    const key = keyOf(item)
    if (!lists.get(key)?.push(item)) lists.set(key, [item])
  })
  return lists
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
