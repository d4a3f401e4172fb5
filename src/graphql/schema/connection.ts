import type { OutputType } from '@pothos/core'
import { queryFromInfo } from '@pothos/plugin-prisma'
import type { GraphQLFieldResolver, GraphQLResolveInfo } from 'graphql'
import { isBackward, pageById, pageSize, type IdWindow, type Page, type PageArgs } from '../../core/input/paging.js'
import { ENTRY_BYTES, type Shortenable } from '../answer/fit.js'
import { selectionOf } from '../answer/selection.js'
import { builder, type Context, type Types } from './builder.js'

/** Resolving this many entries is a slice of work. */
const PACED_ENTRIES = 100

/** A page as `withinBudget` hands it on. */
type BoundedPage<T> = Page<T> & Shortenable

/** Makes a connection's resolver keep to its answer's budget. Every connection of the schema gets this. */
export function withinBudget(
  resolve: GraphQLFieldResolver<unknown, Context, PageArgs>,
): GraphQLFieldResolver<unknown, Context, PageArgs> {
  return async (parent, args, context, info): Promise<BoundedPage<unknown>> => {
    const { call, answer } = context
    const backward = isBackward(args)
    const wanted = pageSize(call.limits, args.first ?? args.last)
    const entryBytes = ENTRY_BYTES + selectionOf(info).bytes
    const read = await answer.rows.page(wanted, entryBytes, async (size) => {
      const smaller = size < wanted ? { ...args, [backward ? 'last' : 'first']: size } : args
      return (await resolve(parent, smaller, context, info)) as Page<unknown>
    })
    const { length } = read.edges
    if (length > PACED_ENTRIES) await call.pacer.turn(call.caller.workspaceId)
    const page: BoundedPage<unknown> = {
      ...read,
      length,
      entryBytes,
      rankOf: (index) => (backward ? length - 1 - index : index),
      keep(kept) {
        page.edges = backward ? page.edges.slice(-kept) : page.edges.slice(0, kept)
        page[backward ? 'hasPreviousPage' : 'hasNextPage'] = true
      },
    }
    return page
  }
}

const PageInfo = builder.objectRef<Page<unknown>>('PageInfo').implement({
  description:
    'Where a page lies in its list. A page of large entries ends early, so only this tells whether it is the last.',
  fields: (t) => ({
    hasNextPage: t.boolean({
      description: 'Whether more follows it.',
      resolve: (page, _, { answer }, info) => answer.derive(info, () => page.hasNextPage),
    }),
    hasPreviousPage: t.boolean({
      description: 'Whether more comes before it.',
      resolve: (page, _, { answer }, info) => answer.derive(info, () => page.hasPreviousPage),
    }),
    startCursor: t.string({
      description: 'Pass it as `before` for the page before.',
      nullable: true,
      resolve: (page, _, { answer }, info) => answer.derive(info, () => page.edges[0]?.cursor),
    }),
    endCursor: t.string({
      description: 'Pass it as `after` for the next page.',
      nullable: true,
      resolve: (page, _, { answer }, info) => answer.derive(info, () => page.edges.at(-1)?.cursor),
    }),
  }),
})

function edgesOf<T>(page: Page<T>, _args: object, { answer }: Context, info: GraphQLResolveInfo): Page<T>['edges'] {
  answer.list(info, page as BoundedPage<T>)
  return page.edges
}

/** The one Relay connection for a type, which every list of it shares. */
export function connectionOf<T>(name: string, type: OutputType<Types>): PothosSchemaTypes.ObjectRef<Types, Page<T>> {
  const Edge = builder.objectRef<Page<T>['edges'][number]>(`${name}Edge`).implement({
    description: `One ${name} and its place in the list.`,
    fields: (t) => ({
      cursor: t.string({ description: 'Its place, for `after` or `before`.', resolve: (edge) => edge.cursor }),
      node: t.field({ description: `The ${name}.`, type, resolve: (edge) => edge.node as never }),
    }),
  })
  return builder.objectRef<Page<T>>(`${name}Connection`).implement({
    description: `A page of a list of ${name}.`,
    fields: (t) => ({
      edges: t.field({
        description: 'The entries, each with its cursor.',
        type: [Edge],
        resolve: edgesOf<T>,
      }),
      nodes: t.field({
        description: 'The entries alone.',
        type: [type],
        resolve: (...field) => edgesOf(...field).map((edge) => edge.node) as never,
      }),
      pageInfo: t.field({ description: 'How to go on.', type: PageInfo, resolve: (page) => page }),
    }),
  })
}

export const pageArgs = builder.args((t) => ({
  first: t.int({ description: 'How many from the start: 50 unless told, and 500 at most.' }),
  after: t.string({ description: 'Start after this cursor.' }),
  last: t.int({ description: 'How many from the end.' }),
  before: t.string({ description: 'End before this cursor.' }),
}))

/** Pages a model by id, reading the relations that the selection asks for along with the rows. */
export function pageOf<T extends { id: string }, Where>(
  typeName: string,
  [args, context, info]: [PageArgs, Context, GraphQLResolveInfo],
  where: Where,
  read: (query: IdWindow<Where>) => Promise<T[]>,
): Promise<Page<T>> {
  const relations = queryFromInfo({ context, info, typeName, paths: [['nodes'], ['edges', 'node']] })
  return pageById(context.call.limits, args, where, (window) => read({ ...relations, ...window }))
}
