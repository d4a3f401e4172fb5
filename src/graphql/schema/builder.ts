import SchemaBuilder, {
  type FieldMap,
  type InputFieldsFromShape,
  type RecursivelyNormalizeNullableFields,
} from '@pothos/core'
import PrismaPlugin from '@pothos/plugin-prisma'
import { GraphQLError, Kind, valueFromASTUntyped } from 'graphql'
import { readIsoTime } from '../../base/iso-time.js'
import type { Place } from '../../core/events/cursor.js'
import { View } from '../../core/identity/view.js'
import type { ApiCall, ApiView, Services } from '../../services/services.js'
import { getDatamodel, type PothosTypes } from '../../store/models.js'
import { Answer } from '../answer/answer.js'

/** One for each request, and a new one each time that a subscription has events, so that nothing remembered goes stale. */
export interface Context {
  /** All that signing in gets, since it runs with no caller. */
  services: Services
  call: ApiCall
  view: ApiView
  answer: Answer
  /** The log's end, read before anything else when the operation selects `cursor`. */
  head?: Place
}

export function contextFor(call: ApiCall): Context {
  return { services: call, call, view: new View(call), answer: new Answer(call) }
}

interface Options {
  Context: Context
  PrismaTypes: PothosTypes
  DefaultFieldNullability: false
  Scalars: {
    ID: { Input: string; Output: string }
    DateTime: { Input: Date; Output: Date }
    JSON: { Input: NonNullable<unknown>; Output: unknown }
    Cursor: { Input: string; Output: string }
  }
}

export type Types = PothosSchemaTypes.ExtendDefaultTypes<Options>

export const builder = new SchemaBuilder<Options>({
  plugins: [PrismaPlugin],
  defaultFieldNullability: false,
  prisma: { client: (context) => context.call.reader as never, dmmf: getDatamodel() },
})

builder.queryType({ description: 'Reads and waits. None of them changes or consumes anything.' })
builder.mutationType({ description: 'Writes. Each is on disk before it returns, and a refused one changes nothing.' })
builder.subscriptionType({ description: 'Live streams, over WebSocket or server-sent events.' })

function text(name: string, value: unknown): string {
  if (typeof value !== 'string') throw new GraphQLError(`A ${name} is a string.`)
  return value
}

function dateTime(value: unknown): Date {
  const time = readIsoTime(text('DateTime', value))
  if (!time) throw new GraphQLError('A DateTime is a real date and time in ISO 8601, such as "2030-01-31T09:30:00Z".')
  if (time.offset === undefined && !time.dateOnly)
    throw new GraphQLError('A DateTime must say its zone. End it with Z for UTC, or with an offset such as +09:00.')
  return new Date(time.wall - (time.offset ?? 0))
}

builder.scalarType('DateTime', {
  description:
    'ISO 8601, UTC, with milliseconds. As input it may have any offset, or be a date alone, which is midnight in UTC.',
  serialize: (time) => time.toISOString(),
  parseValue: dateTime,
})

builder.scalarType('JSON', {
  description: 'Any JSON value.',
  serialize: (value) => value,
  parseValue: (value) => value as NonNullable<unknown>,
  parseLiteral: (node, variables) => valueFromASTUntyped(node, variables) as NonNullable<unknown>,
})

builder.scalarType('Cursor', {
  description: "An opaque place in a workspace's event log.",
  serialize: (cursor) => cursor,
  parseValue: (value) => text('Cursor', value),
  parseLiteral: (node) => text('Cursor', node.kind === Kind.STRING ? node.value : undefined),
})

/** An enum from its values' descriptions. */
export function describedEnum<Value extends string>(
  name: string,
  description: string,
  values: Record<Value, string>,
): PothosSchemaTypes.EnumRef<Types, Value, Value> {
  const entries = Object.entries<string>(values).map(([value, about]) => [value, { value, description: about }])
  return builder.enumType(name, { description, values: Object.fromEntries(entries) as never }) as never
}

export type InputBuilder = PothosSchemaTypes.InputFieldBuilder<Types, 'InputObject'>

/** Declares a mutation with its own input and payload types. `run` is an operation of core. Returns the input type. */
export function mutation<Input extends object, Result>(
  name: string,
  description: string,
  parts: {
    input: (
      t: InputBuilder,
    ) => InputFieldsFromShape<Types, RecursivelyNormalizeNullableFields<NoInfer<Input>>, 'InputObject'>
    run: (call: ApiCall, input: Input) => Promise<Result>
    payload: (t: PothosSchemaTypes.ObjectFieldBuilder<Types, Result>) => FieldMap
  },
): PothosSchemaTypes.InputObjectRef<Types, Input> {
  const typeName = name.charAt(0).toUpperCase() + name.slice(1)
  const input = builder.inputType(`${typeName}Input`, {
    description: `What \`${name}\` takes.`,
    fields: parts.input as never,
  })
  const payload = builder.objectRef<Result>(`${typeName}Payload`)
  builder.objectType(payload, { description: `What \`${name}\` returns.`, fields: parts.payload } as never)
  builder.mutationField(name, (t) =>
    t.field({
      description,
      type: payload as never,
      args: { input: t.arg({ type: input, required: true, description: 'What to do.' }) },
      resolve: (async (_root: unknown, args: { input: Input }, { call, view }: Context) => {
        const result = await parts.run(call, args.input)
        view.clear()
        return result
      }) as never,
    }),
  )
  return input as never
}

export function idempotencyKey(t: InputBuilder): PothosSchemaTypes.InputFieldRef<Types, string | null | undefined> {
  return t.string({
    description:
      'Makes a retry safe: the same key from the same actor finds the first result. With other input it is a CONFLICT.',
  })
}

export const Node = builder.interfaceRef<object>('Node').implement({
  description: 'Anything that `node` can find by its id.',
  fields: (t) => ({
    id: t.id({
      description: 'Unique across types. Its prefix tells the type.',
      resolve: (node) => (node as { id: string }).id,
    }),
  }),
})
