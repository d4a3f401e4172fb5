// Resolvers for the fields that can hold long text. Each counts towards its answer's size, and is read only if it stays.
import type { GraphQLResolveInfo } from 'graphql'
import { fromStart } from '../answer/fit.js'
import type { Context } from './builder.js'

type Resolver<Row, Value> = (row: Row, args: object, context: Context, info: GraphQLResolveInfo) => Value

export function textIn<Column extends string>(
  column: Column,
): <Row extends Record<Column, string | null>>(...args: Parameters<Resolver<Row, never>>) => Row[Column] {
  return (row, _, { answer }, info) => answer.text(info, row[column], '') as never
}

export function jsonIn<Column extends string>(column: Column): Resolver<Record<Column, string | null>, unknown> {
  return (row, _, { answer }, info) => answer.text<unknown>(info, row[column], null, JSON.parse)
}

export function linesIn<Column extends string>(column: Column): Resolver<Record<Column, string>, string[]> {
  return (row, _, { answer }, info) => answer.text<string[]>(info, row[column], [], JSON.parse)!
}

/** For a list whose reader gets the rest by asking again. It ends early, as a page does. */
export function firstOf<T>(entries: T[], { answer }: Context, info: GraphQLResolveInfo): T[] {
  answer.list(info, fromStart(entries.length))
  return entries
}
