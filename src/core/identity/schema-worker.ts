// Runs on a worker thread, which the server ends if a schema takes too long.
import { createRequire } from 'node:module'
import { parentPort } from 'node:worker_threads'
import { Ajv, type AnySchema, type Options, type ValidateFunction } from 'ajv'
import Ajv04 from 'ajv-draft-04'
import { Ajv2019 } from 'ajv/dist/2019.js'
import { Ajv2020 } from 'ajv/dist/2020.js'
import { LRUCache } from 'lru-cache'

export interface SchemaTask {
  /** JSON text. */
  schema: string
  /** JSON text to check against the schema. Without it, only the schema is checked. */
  value?: string
}

const DRAFT_06 = createRequire(import.meta.url)('ajv/dist/refs/json-schema-draft-06.json') as object

// Unknown keywords and `format` are annotations, as the specification has it.
const OPTIONS: Options = {
  strict: false,
  validateFormats: false,
  logger: false,
  ownProperties: true,
  // In binary, 19.99 is not quite a multiple of 0.01.
  multipleOfPrecision: 6,
}

const DRAFTS: Record<string, (options: Options) => Pick<Ajv, 'compile' | 'validateSchema'>> = {
  '2020-12': (options) => new Ajv2020(options),
  '2019-09': (options) => new Ajv2019(options),
  'draft-07': (options) => new Ajv(options),
  'draft-06': (options) => new Ajv(options).addMetaSchema(DRAFT_06),
  'draft-04': (options) => new Ajv04.default(options),
}

// A draft's own schema is far slower to compile than a tool's, so it is done once, before any check is timed.
const JUDGES = new Map(Object.entries(DRAFTS).map(([draft, create]) => [draft, create(OPTIONS)]))
for (const judge of JUDGES.values()) void judge.validateSchema({})

function draftsFor($schema: unknown): string[] {
  // MCP's default is 2020-12, but many tools that name no draft were written for an older one.
  if ($schema === undefined || /json-schema\.org\/schema#?$/.test(String($schema)))
    return ['2020-12', 'draft-07', 'draft-04']
  return Object.keys(DRAFTS).filter((draft) => String($schema).includes(draft))
}

const compiled = new LRUCache<string, ValidateFunction>({ max: 200, memoMethod: compile })

function compile(json: string): ValidateFunction {
  const parsed: unknown = JSON.parse(json)
  if (typeof parsed === 'boolean') return new Ajv({ ...OPTIONS, validateSchema: false }).compile(parsed)
  if (typeof parsed !== 'object' || Array.isArray(parsed)) throw new Error('it must be an object')
  // $async is Ajv's own, and would make a check answer with a promise.
  const { $schema, $async: _async, ...schema } = parsed as Record<string, unknown>
  let failure: unknown
  for (const draft of draftsFor($schema)) {
    // Patterns written for other languages have escapes that JavaScript's Unicode mode refuses.
    for (const unicodeRegExp of [true, false]) {
      try {
        void JUDGES.get(draft)!.validateSchema(schema, true)
        // A new instance each time, so that one agent's $id cannot be reached or redefined by another's.
        const ajv = DRAFTS[draft]!({ ...OPTIONS, unicodeRegExp, validateSchema: false })
        return ajv.compile(schema as AnySchema) as ValidateFunction
      } catch (error) {
        failure ??= error
      }
    }
  }
  throw failure ?? new Error(`its $schema is none of ${Object.keys(DRAFTS).join(', ')}`)
}

function problemWith({ schema, value }: SchemaTask): string | null {
  try {
    const validate = compiled.memo(schema)
    // Trying an empty object also finds a schema that refers to itself without end.
    if (validate(JSON.parse(value ?? '{}')) || value === undefined) return null
    const [error] = validate.errors ?? []
    const extra: unknown =
      error?.params.additionalProperty ??
      error?.params.unevaluatedProperty ??
      error?.params.allowedValues ??
      error?.params.allowedValue
    return `arguments${error?.instancePath} ${error?.message}${extra === undefined ? '' : ` (${JSON.stringify(extra)})`}`
  } catch (error) {
    return error instanceof RangeError ? 'the schema refers to itself without end' : (error as Error).message
  }
}

parentPort?.on('message', (task: SchemaTask) => parentPort?.postMessage(problemWith(task)?.slice(0, 500) ?? null))
parentPort?.postMessage('ready')
