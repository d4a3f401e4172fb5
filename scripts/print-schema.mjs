// Prints the built schema to schema/schema.graphql.
import { writeFileSync } from 'node:fs'
import { printSchema } from 'graphql'
import { schema } from '../dist/graphql/schema/index.js'

writeFileSync(new URL('../schema/schema.graphql', import.meta.url), `${printSchema(schema)}\n`)
