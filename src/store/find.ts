// Prisma spends about half a millisecond on any query, which is twenty times what SQLite needs for a row by its key.
// The reads behind every write and every event therefore turn their Prisma filters into SQL here.
import type { Row } from './database.js'
import { getDatamodel, type Prisma, type Table } from './models.js'
import { LONG_COLUMNS, SHORT_BYTES, Unread } from './texts.js'

type Model<T extends Table> = Prisma.TypeMap['model'][T]
export type RowOf<T extends Table> = Readonly<Model<T>['payload']['scalars']>

type Relations<T extends Table> = Model<T>['payload']['objects']

/** Naming them refuses a filter that is held in a variable too, where TypeScript lets unknown keys pass. */
type Without<Operator extends string> = { [Name in Operator]?: never }

type ValueFilter<Value> = { [Name in 'gt' | 'gte' | 'lt' | 'lte']?: NonNullable<Value> } & {
  in?: NonNullable<Value>[]
  not?: Value
} & Without<'equals' | 'notIn' | 'contains' | 'startsWith' | 'endsWith' | 'mode'>

type RelationFilter<Related> = Related extends { name: infer T extends Table }[]
  ? { some: Where<T> } & Without<'none' | 'every'>
  : Related extends { name: infer T extends Table }
    ? Where<T> & Without<'is' | 'isNot'>
    : never

/** The part of Prisma's filters that `find` turns into SQL. Prisma takes each of these too. */
export type Where<T extends Table> = {
  [Column in keyof RowOf<T>]?: RowOf<T>[Column] | ValueFilter<RowOf<T>[Column]>
} & {
  [Name in keyof Relations<T>]?: RelationFilter<Relations<T>[Name]>
} & { AND?: Where<T> | Where<T>[]; OR?: Where<T>[]; NOT?: never }

export type Order<T extends Table> = { [Column in keyof RowOf<T>]?: 'asc' | 'desc' }

export interface Query<T extends Table, Column extends string = never> {
  where: Where<T>
  select?: Record<Column, true>
  orderBy?: Order<T> | Order<T>[]
  take?: number
  /**
   * Says that an index has the rows in this order. Where its statistics expect fewer than `take`, PostgreSQL would otherwise
   * read and sort all that there are. It is kept from knowing the limit, and so plans to stop early.
   */
  indexed?: boolean
  /**
   * Keeps to the rows that match one of these, of which no two may overlap. Each is read by itself, in its `orderBy` and no
   * further than `take`, so it can follow an index where all together cannot. It is one statement, and sees one moment.
   */
  parts?: { where: Where<T>; orderBy: Order<T>[] }[]
  /** Gives an `Unread` in the place of each long text. The id must be among the columns. */
  lean?: boolean
}

/** Gives what Prisma's `findMany` would. */
export type Find = <T extends Table, Column extends keyof RowOf<T> & string = keyof RowOf<T> & string>(
  table: T,
  query: Query<T, Column>,
) => Promise<Pick<RowOf<T>, Column>[]>

interface Dialect {
  placeholder(number: number): string
  /** What follows a column, to say that it is in a list. */
  inList(placeholder: string): string
  /** The parameter for a value, or for a list of them. */
  encode(value: unknown): unknown
  /** By Prisma's name for a type, where the driver does not give it as Prisma does. */
  decoders: Record<string, (value: never) => unknown>
}

/** Gives each row as a list of its values, which the drivers make faster than an object. */
type Run = (sql: string, values: unknown[]) => unknown[][] | Promise<unknown[][]>

interface Field {
  name: string
  type: string
  kind: string
  relationName?: string
  relationFromFields?: readonly string[]
}

const MODELS = getDatamodel().datamodel.models as unknown as Record<string, { fields: Field[] }>
const FIELDS = new Map(
  Object.entries(MODELS).map(([table, { fields }]) => [table, new Map(fields.map((field) => [field.name, field]))]),
)
const COMPARISONS: Record<string, string> = { gt: '>', gte: '>=', lt: '<', lte: '<=', not: '<>' }

/** Some columns of a table: their SQL, and how to make a row of their values. */
function projection(
  table: string,
  names: string[],
  lean: boolean | undefined,
  { decoders }: Dialect,
): { sql: string; rowOf: (values: unknown[]) => Row } {
  const blank = Object.fromEntries(names.map((name) => [name, null]))
  const decoding = names.map((name) => decoders[FIELDS.get(table)!.get(name)!.type])
  const long = names.filter((name) => lean && LONG_COLUMNS[table as Table]?.includes(name))
  // Both databases know a text's size without reading it.
  const sizeOf = (name: string): string => `octet_length("${name}")`
  const columns = names.map((name) =>
    long.includes(name) ? `CASE WHEN ${sizeOf(name)} <= ${SHORT_BYTES} THEN "${name}" END` : `"${name}"`,
  )
  return {
    sql: `SELECT ${[...columns, ...long.map(sizeOf)].join()}`,
    rowOf(values) {
      const row: Record<string, unknown> = { ...blank }
      for (let i = 0; i < names.length; i++) {
        const [value, decode] = [values[i], decoding[i]]
        if (value !== null) row[names[i]!] = decode ? decode(value as never) : value
      }
      for (let i = 0; i < long.length; i++) {
        const bytes = values[names.length + i] as number
        if (bytes > SHORT_BYTES) row[long[i]!] = new Unread(table as Table, row.id as string, long[i]!, bytes)
      }
      return row
    },
  }
}

/** `run` is apart from the dialect, since each transaction has its own. */
export function finder(dialect: Dialect): (run: Run) => Find {
  const projections = new Map<string, ReturnType<typeof projection>>()
  return (run) =>
    async (table, { where, select, orderBy, take, indexed, parts, lean }) => {
      const chosen = select && Object.keys(select)
      const key = `${table} ${lean} ${chosen?.join()}`
      let columns = projections.get(key)
      if (!columns) projections.set(key, (columns = projection(table, chosen ?? columnsOf(table), lean, dialect)))
      const values: unknown[] = []
      const bind = (value: unknown): string => dialect.placeholder(values.push(dialect.encode(value)))
      // SQLite prepares a statement afresh whenever a bound limit is set.
      const limit = take === undefined ? '' : ` LIMIT ${indexed ? `(SELECT ${Math.trunc(take)})` : Math.trunc(take)}`
      const matching = (filter: object): string =>
        `FROM "${table}" t0 WHERE ${condition(table, filter as Row, 0, bind, dialect)}`
      const each = parts?.map(
        (part) =>
          `SELECT * FROM (SELECT * ${matching({ AND: [where, part.where] })}${ordered(part.orderBy)}${limit}) t0`,
      )
      const sql = `${columns.sql} ${each ? `FROM (${each.join(' UNION ALL ')}) t0` : matching(where)}${ordered(orderBy)}${limit}`
      return (await run(sql, values)).map(columns.rowOf) as never
    }
}

function ordered(orderBy: object | object[] = []): string {
  const terms = [orderBy].flat().flatMap((one) => Object.entries(one as Row))
  return terms.length === 0
    ? ''
    : ` ORDER BY ${terms.map(([column, way]) => `"${column}" ${way === 'desc' ? 'DESC' : 'ASC'}`).join()}`
}

function columnsOf(table: string): string[] {
  return MODELS[table]!.fields.filter(({ kind }) => kind !== 'object').map(({ name }) => name)
}

function condition(
  table: string,
  where: Row,
  depth: number,
  bind: (value: unknown) => string,
  dialect: Dialect,
): string {
  const own = `t${depth}`
  const parts: string[] = []
  for (const name in where) {
    const value = where[name]
    if (value === undefined) continue
    if (name === 'AND' || name === 'OR') {
      const each = ([value].flat() as Row[]).map((one) => `(${condition(table, one, depth, bind, dialect)})`)
      parts.push(each.length > 0 ? `(${each.join(` ${name} `)})` : name === 'AND' ? 'TRUE' : 'FALSE')
      continue
    }
    const field = FIELDS.get(table)!.get(name)
    if (!field) throw new Error(`A direct read cannot filter ${table} by ${name}`)
    const column = `${own}."${name}"`
    if (field.kind === 'object') {
      const other = `t${depth + 1}`
      const inner = condition(field.type, ((value as Row).some ?? value) as Row, depth + 1, bind, dialect)
      // The offset keeps PostgreSQL from starting at the other table, and going through a long thread to find one message.
      parts.push(
        `EXISTS (SELECT 1 FROM "${field.type}" ${other} WHERE ${link(field, own, other)} AND ${inner} LIMIT 1 OFFSET 0)`,
      )
    } else if (value === null) parts.push(`${column} IS NULL`)
    else if (typeof value !== 'object' || value instanceof Date) parts.push(`${column} = ${bind(value)}`)
    else
      for (const [operator, operand] of Object.entries(value)) {
        if (operand === undefined) continue
        if (operator === 'in')
          parts.push(`${column} ${operand.length === 1 ? `= ${bind(operand[0])}` : dialect.inList(bind(operand))}`)
        else if (operator === 'not' && operand === null) parts.push(`${column} IS NOT NULL`)
        else if (operator in COMPARISONS) parts.push(`${column} ${COMPARISONS[operator]} ${bind(operand)}`)
        else throw new Error(`A direct read cannot filter by ${operator}`)
      }
  }
  return parts.join(' AND ') || 'TRUE'
}

/** Every relation points at an id, from one side or the other. */
function link({ type, relationName, relationFromFields }: Field, own: string, other: string): string {
  if (relationFromFields?.[0]) return `${other}."id" = ${own}."${relationFromFields[0]}"`
  const back = MODELS[type]!.fields.find((field) => field.relationName === relationName)!
  return `${other}."${back.relationFromFields![0]}" = ${own}."id"`
}
