// Templates and conditions are Liquid. A value is only ever inserted, and never read as a template itself.
import { Context, isTruthy, Liquid, Tokenizer, toValueSync, Value, type Template } from 'liquidjs'

/** What filters and ranges may make, in characters and entries, over all the templates of a stage. */
const MAX_MEMORY = 32 * 1024 * 1024

const liquid = new Liquid({
  // With templates of its own, even none, it reads no file.
  templates: {},
  strictVariables: true,
  strictFilters: true,
  ownPropertyOnly: true,
  jsTruthy: true,
  timezoneOffset: 0,
  memoryLimit: MAX_MEMORY,
  outputEscape: (value: unknown) => (typeof value === 'object' && value ? JSON.stringify(value) : String(value ?? '')),
})
for (const tag of ['include', 'render', 'layout', 'block']) delete liquid.tags[tag]

export interface Parsed {
  /** The names that it takes from outside, such as ['stages', 'plan', 'output']. A part that is worked out is no string. */
  paths: unknown[][]
}

export interface Text extends Parsed {
  templates: Template[]
}

export interface Expression extends Parsed {
  value: Value
}

/** Liquid's own words, without the position that it adds. */
export function liquidProblem(error: unknown): string {
  return (error as Error).message.replace(/, line:\d+, col:\d+[^]*/, '')
}

export function parseText(source: string): Text {
  const templates = liquid.parse(source)
  return { templates, paths: liquid.globalVariableSegmentsSync(templates) }
}

export function parseExpression(source: string): Expression {
  if (source.includes('{{') || source.includes('}}')) throw new Error('it is an expression, so leave out {{ and }}')
  const tokenizer = new Tokenizer(source)
  const { postfix } = tokenizer.readExpression()
  tokenizer.skipBlank()
  // Liquid would take the first of several values, and take a lone = for a filter that lacks its bar.
  const operands = postfix.reduce((count, token) => {
    const { operator } = token as { operator?: string }
    return count + (operator === undefined ? 1 : operator === 'not' ? 0 : -1)
  }, 0)
  if (!(tokenizer.end() || tokenizer.peek() === '|') || operands !== 1)
    throw new Error('it is not one whole expression. Compare with ==, !=, <, > or contains, and join with and or or')
  return { value: new Value(source, liquid), paths: parseText(`{{ ${source} }}`).paths }
}

/** Evaluates the templates of one stage within one allowance. `checkTime` throws when that has run out. */
export class Evaluator {
  private readonly limits: ConstructorParameters<typeof Context>[3]

  constructor(checkTime: () => void) {
    const { memoryLimit, renderLimit } = new Context({}, liquid.options)
    this.limits = { liquid, memoryLimit, renderLimit: Object.assign(renderLimit, { check: checkTime }) }
  }

  text({ templates }: Text, scope: object): string {
    return liquid.renderSync(templates, this.context(scope)) as string
  }

  value({ value }: Expression, scope: object): unknown {
    return toValueSync(value.value(this.context(scope), false))
  }

  holds(expression: Expression, scope: object): boolean {
    return isTruthy(this.value(expression, scope), this.context({}))
  }

  private context(scope: object): Context {
    return new Context(scope, liquid.options, { sync: true }, this.limits)
  }
}
