// Prints the schema to schema/schema.graphql.
import { writeFileSync } from 'node:fs'
import { printSchema } from 'graphql'
import { schema } from '../src/graphql/schema/index.js'

writeFileSync(new URL('../schema/schema.graphql', import.meta.url), `${printSchema(schema)}\n`)
