import type { OutputType } from '@pothos/core'
import { queryFromInfo } from '@pothos/plugin-prisma'
import type { GraphQLResolveInfo } from 'graphql'
import { pageById, type IdWindow, type Page, type PageArgs } from '../../core/input/paging.js'
import { builder, type Context, type Types } from './builder.js'

const PageInfo = builder.objectRef<Page<unknown>>('PageInfo').implement({
  description: 'Where a page lies in its list.',
  fields: (t) => ({
    hasNextPage: t.exposeBoolean('hasNextPage', { description: 'Whether more follows it.' }),
    hasPreviousPage: t.exposeBoolean('hasPreviousPage', { description: 'Whether more comes before it.' }),
    startCursor: t.string({
      description: 'Pass it as `before` for the page before.',
      nullable: true,
      resolve: ({ edges }) => edges[0]?.cursor,
    }),
    endCursor: t.string({
      description: 'Pass it as `after` for the next page.',
      nullable: true,
      resolve: ({ edges }) => edges.at(-1)?.cursor,
    }),
  }),
})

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
        resolve: (page) => page.edges,
      }),
      nodes: t.field({
        description: 'The entries alone.',
        type: [type],
        resolve: (page) => page.edges.map((edge) => edge.node) as never,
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
