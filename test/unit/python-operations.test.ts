import { readFileSync } from 'node:fs'
import { buildSchema, parse, validate } from 'graphql'
import { expect, test } from 'vitest'

test("the Python SDK's operations fit the schema", () => {
  const schema = buildSchema(readFileSync('schema/schema.graphql', 'utf8'))
  expect(validate(schema, parse(readFileSync('python/src/parley_hub/operations.graphql', 'utf8')))).toEqual([])
})
