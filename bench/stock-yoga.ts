// The yardstick: Yoga with its defaults, answering a mutation that does nothing.
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { createSchema, createYoga } from 'graphql-yoga'

const schema = createSchema({
  typeDefs: 'type Query { ok: Boolean } type Mutation { noop(content: String!): Boolean }',
  resolvers: { Mutation: { noop: () => true } },
})
const server = createServer(createYoga({ schema }))
server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}`))
