// Checked by `npm run typecheck`, and never run. test/api/direct-reads.test.ts checks the rows that `find` gives.
import type { Find } from '../../src/store/find.js'
import type { Prisma } from '../../src/store/models.js'
import type { Tx } from '../../src/store/tx.js'

declare const find: Find
declare const tx: Tx
declare const anyPrismaFilter: Prisma.ThreadWhereInput

await find('Thread', {
  where: {
    status: { in: ['ACTIVE'] },
    deletedAt: null,
    OR: [{ createdAt: { lt: new Date() } }, { participants: { some: { actorId: 'a' } } }, { stage: { name: 'b' } }],
  },
  orderBy: [{ id: 'desc' }],
})
await tx.threads.find({ where: { stageId: { not: null } } })

// @ts-expect-error Text is not searched.
await find('Thread', { where: { title: { contains: 'a' } } })
// @ts-expect-error A value stands by itself.
await find('Thread', { where: { title: { equals: 'a' } } })
// @ts-expect-error Only `in` takes a list.
await find('Thread', { where: { id: { notIn: ['a'] } } })
// @ts-expect-error `not` takes a value, and no filter.
await find('Thread', { where: { id: { not: { in: ['a'] } } } })
// @ts-expect-error Filters are joined only by AND and OR.
await find('Thread', { where: { NOT: { id: 'a' } } })
// @ts-expect-error A list of related rows takes only `some`.
await find('Thread', { where: { asks: { none: {} } } })
// @ts-expect-error A list of related rows takes only `some`.
await find('Thread', { where: { asks: { some: {}, every: {} } } })
// @ts-expect-error One related row takes its filter directly.
await find('Message', { where: { thread: { is: { id: 'a' } } } })
// @ts-expect-error A missing relation is found by its column.
await find('Thread', { where: { stage: null } })
// @ts-expect-error The same holds at any depth.
await find('Message', { where: { OR: [{ thread: { asks: { some: { question: { startsWith: 'a' } } } } }] } })
// @ts-expect-error Rows are ordered only by their own columns.
await find('Message', { where: {}, orderBy: { thread: { id: 'asc' } } })
// @ts-expect-error It could hold any of the above.
await find('Thread', { where: anyPrismaFilter })

const held = { id: { gt: 'a', endsWith: 'z' } }
// @ts-expect-error A filter in a variable is checked like one that is written in place.
await find('Thread', { where: held })

// @ts-expect-error A write's reads go the same way.
await tx.find('Thread', { where: { title: { contains: 'a' } } })
// @ts-expect-error A write's reads go the same way.
await tx.threads.find({ where: { title: { contains: 'a' } } })
