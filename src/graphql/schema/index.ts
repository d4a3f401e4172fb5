import {
  defaultFieldResolver,
  DirectiveLocation,
  GraphQLDeprecatedDirective,
  GraphQLDirective,
  specifiedDirectives,
  getNamedType,
  getNullableType,
  isLeafType,
  isListType,
  isObjectType,
} from 'graphql'
import './agents.js'
import './analytics.js'
import './ask-mutations.js'
import './asks.js'
import './attempts.js'
import { builder } from './builder.js'
import { withinBudget } from './connection.js'
import './budgets.js'
import './events.js'
import './inbox.js'
import './limits.js'
import './messages.js'
import './node.js'
import './notes.js'
import './people.js'
import './reviews.js'
import './run-report.js'
import './runs.js'
import './search.js'
import './sign-in.js'
import './single-sign-on.js'
import './stages.js'
import './steps.js'
import './storage.js'
import './thread-mutations.js'
import './threads.js'
import './transfer.js'
import './turns.js'
import './usage-report.js'
import './usage.js'
import './waits.js'
import './webhooks.js'
import './workflows.js'
import './workspaces.js'

// graphql-js also allows @deprecated on a directive's definition. That is in no released specification, and clients
// such as Python's gql refuse a schema that names the place.
const deprecated = new GraphQLDirective({
  ...GraphQLDeprecatedDirective.toConfig(),
  locations: GraphQLDeprecatedDirective.locations.filter((place) => place !== DirectiveLocation.DIRECTIVE_DEFINITION),
})

export const schema = builder.toSchema({
  directives: specifiedDirectives.map((directive) => (directive.name === deprecated.name ? deprecated : directive)),
})

for (const type of Object.values(schema.getTypeMap()).filter(isObjectType))
  for (const field of Object.values(type.getFields()))
    if (getNamedType(field.type).name.endsWith('Connection')) field.resolve = withinBudget(field.resolve!)

// When one item of a list fails at once, the executor abandons the items before it, and one of those that then fails
// is an unhandled rejection, which ends the process. An item that is a promise cannot fail at once.
for (const type of Object.values(schema.getTypeMap())) {
  if (!isObjectType(type) || type.name.startsWith('__')) continue
  for (const field of Object.values(type.getFields())) {
    if (!isListType(getNullableType(field.type)) || isLeafType(getNamedType(field.type))) continue
    const { resolve = defaultFieldResolver } = field
    field.resolve = async (...args) =>
      ((await resolve(...args)) as unknown[] | null | undefined)?.map((item) => Promise.resolve(item))
  }
}
