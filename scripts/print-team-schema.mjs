// Prints the JSON Schema of a team's file, for editors.
import { writeFileSync } from 'node:fs'
import { z } from 'zod'
import { TeamShape } from '../src/cli/team/shape.js'

const schema = z.toJSONSchema(TeamShape, { target: 'draft-7', io: 'input' })
writeFileSync(new URL('../schema/parley.schema.json', import.meta.url), `${JSON.stringify(schema, null, 2)}\n`)
