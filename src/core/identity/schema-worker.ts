// Runs on a worker thread, and stops a check that takes too long.
import { createRequire } from 'node:module'
import { createContext, Script } from 'node:vm'
import { parentPort, workerData } from 'node:worker_threads'
import { Ajv, type AnySchema, type Options, type ValidateFunction } from 'ajv'
import Ajv04 from 'ajv-draft-04'
import { Ajv2019 } from 'ajv/dist/2019.js'
import { Ajv2020 } from 'ajv/dist/2020.js'
import { LRUCache } from 'lru-cache'
import { linearMatcher } from './schema-patterns.js'

export interface SchemaTask {
  /** JSON text. */
  schema: string
  /** JSON text to check against the schema. Without it, only the schema is checked. */
  value?: string
}

/** What is wrong, or null, or undefined if the time ran out. */
export type Verdict = string | null | undefined

const { timeLimitMs } = workerData as { timeLimitMs: number }

/** JavaScript's own matching is the fastest by far, until a pattern backtracks. So it gets this long, and RE2 the rest. */
const BACKTRACKING_MS = 20
let backtracking = true

function regExp(pattern: string, flags: string): { test(text: string): boolean; toString(): string } {
  const native = new RegExp(pattern, flags)
  let linear: ((text: string) => boolean) | undefined
  return {
    test: (text) => (backtracking ? native.test(text) : (linear ??= linearMatcher(native))(text)),
    // Ajv tells patterns apart by this.
    toString: () => native.toString(),
  }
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
  code: { regExp: Object.assign(regExp, { code: 'regExp' }) },
}

type Validator = Pick<Ajv, 'compile' | 'validateSchema' | 'addKeyword' | 'removeKeyword' | 'addMetaSchema'>

const DRAFTS: Record<string, (options: Options) => Validator> = {
  '2020-12': (options) => withQuickUniqueness(new Ajv2020(options)),
  '2019-09': (options) => withQuickUniqueness(new Ajv2019(options)),
  'draft-07': (options) => withQuickUniqueness(new Ajv(options)),
  'draft-06': (options) => withQuickUniqueness(new Ajv(options)).addMetaSchema(DRAFT_06),
  'draft-04': (options) => withQuickUniqueness(new Ajv04.default(options)),
}

/** Ajv compares every item with every other, and the older drafts ask that of each `enum`. */
function withQuickUniqueness(ajv: Validator): Validator {
  return ajv.removeKeyword('uniqueItems').addKeyword({
    keyword: 'uniqueItems',
    type: 'array',
    schemaType: 'boolean',
    errors: false,
    error: { message: 'must NOT have duplicate items' },
    validate: (wanted: boolean, items: unknown[]) =>
      !wanted || new Set(items.map((item) => JSON.stringify(item, sortKeys))).size === items.length,
  })
}

function sortKeys(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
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

/** A validator has an Ajv of its own, and takes up to fifty times its schema's length on the heap. */
const compiled = new LRUCache<string, ValidateFunction>({
  maxSize: 64 * 1024 * 1024,
  sizeCalculation: (_validate, schema) => 100_000 + 50 * schema.length,
})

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

const sandbox = createContext()
const RUN = new Script('job()')

/** Gives undefined if the time runs out. The thread lives on, with the other schemas that it has compiled. */
function until<T>(end: number, job: () => T): T | undefined {
  sandbox.job = job
  try {
    return RUN.runInContext(sandbox, { timeout: Math.max(1, Math.ceil(end - performance.now())) }) as T
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined
    throw error
  }
}

function problemWith({ schema, value }: SchemaTask): Verdict {
  const end = performance.now() + timeLimitMs
  try {
    const validate = compiled.get(schema) ?? until(end, () => compile(schema))
    if (!validate) return undefined
    compiled.set(schema, validate)
    // Trying an empty object also finds a schema that refers to itself without end.
    const data: unknown = JSON.parse(value ?? '{}')
    backtracking = true
    let valid = until(performance.now() + BACKTRACKING_MS, () => validate(data))
    backtracking = false
    valid ??= until(end, () => validate(data))
    if (valid === undefined) {
      // Its matchers keep state, which a stop may have left half changed.
      compiled.delete(schema)
      return undefined
    }
    if (valid || value === undefined) return null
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

parentPort?.on('message', (task: SchemaTask) => {
  const verdict = problemWith(task)
  parentPort?.postMessage(verdict && verdict.slice(0, 500))
})
parentPort?.postMessage('ready')
