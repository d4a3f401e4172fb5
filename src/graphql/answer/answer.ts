// An operation runs on lean rows, and notes here where its texts and pages lie. So its answer is weighed, and its
// pages are shortened, before any long text has been read.
import { responsePathAsArray, type ExecutionResult, type GraphQLResolveInfo, type ResponsePath } from 'graphql'
import { Refusal } from '../../base/errors.js'
import type { ApiCall } from '../../services/services.js'
import { bytesOf, readTexts, Unread, type Text } from '../../store/texts.js'
import { fit, type Shortenable, type Weighed } from './fit.js'
import { RowBudget } from './row-budget.js'

type Holder = Record<string | number, unknown>

/** A value that is put into the answer once it is known. */
interface Gap {
  holder: Holder
  key: string | number
  unread: Unread
  parse: ((text: string) => unknown) | undefined
}

interface NotedText extends Weighed {
  text: Text
  parse: Gap['parse']
}

export class Answer {
  /** Its size with all its text, roughly, and how much of that is still in the database. Both are set by `shorten`. */
  bytes = 0
  unreadBytes = 0
  private readonly texts: NotedText[] = []
  private readonly lists: { path: ResponsePath; list: Shortenable }[] = []
  private readonly derived: { path: ResponsePath; value(): unknown }[] = []
  private gaps: Gap[] = []
  private budget: RowBudget | undefined

  constructor(private readonly call: ApiCall) {}

  get rows(): RowBudget {
    return (this.budget ??= new RowBudget(this.call.limits.maxPageBytes))
  }

  /** For a field of users' text. `blank` stands in for a long one until it is read. */
  text<T>({ path }: GraphQLResolveInfo, text: Text, blank: T, parse?: (text: string) => T): T | null {
    if (text == null) return null
    this.texts.push({ path, text, parse, bytes: bytesOf(text) })
    return text instanceof Unread ? blank : parse ? parse(text) : (text as T)
  }

  /** For a field that gives the entries of a list which may end early. */
  list({ path }: GraphQLResolveInfo, list: Shortenable): void {
    this.lists.push({ path, list })
  }

  /** For a field of a scalar that depends on where such a list ends. */
  derive<T>({ path }: GraphQLResolveInfo, value: () => T): T {
    this.derived.push({ path, value })
    return value()
  }

  /** Ends the result's lists where the budget does. It refuses a result that is too large even so. */
  shorten({ data }: ExecutionResult): void {
    if (!data) return
    const { limits, readPool } = this.call
    const { bytes, kept, lengths } = fit(this.texts, this.lists, limits.maxPageBytes)
    const largest = Math.max(readPool.largest, limits.maxPageBytes, 8 * limits.maxContentBytes)
    if (bytes > largest)
      throw new Refusal(
        'TOO_LARGE',
        `This answer would be ${bytes} bytes, and the limit is ${largest}. Select less text outside pages, or split the operation.`,
      )
    this.bytes = bytes
    // Every place is found before any list changes, since a path counts entries.
    for (const { path, text, parse } of kept) {
      const holder = text instanceof Unread && holderOf(data, path)
      if (!holder) continue
      this.gaps.push({ holder, key: path.key, unread: text, parse })
      this.unreadBytes += text.bytes
    }
    if (lengths.size > 0) this.cut(data, lengths)
    this.texts.length = this.lists.length = this.derived.length = 0
  }

  /** Reads the long texts of one caller's answers, and puts them in their places. */
  static async fill(answers: Answer[]): Promise<void> {
    const gaps = answers.flatMap((answer) => answer.gaps)
    if (gaps.length === 0) return
    const texts = await readTexts(
      answers[0]!.call,
      gaps.map(({ unread }) => unread),
    )
    for (const { holder, key, unread, parse } of gaps) holder[key] = (parse ?? String)(texts.get(unread)!)
    for (const answer of answers) answer.gaps = []
  }

  private cut(data: Holder, lengths: Map<Shortenable, number>): void {
    const lists = this.lists.map(({ path, list }) => ({ holder: holderOf(data, path), key: path.key, list }))
    for (const [list, length] of lengths) list.keep?.(length)
    for (const { path, value } of this.derived) {
      const holder = holderOf(data, path)
      if (holder) holder[path.key] = value() ?? null
    }
    for (const { holder, key, list } of lists) {
      const length = lengths.get(list)
      if (holder && length !== undefined)
        holder[key] = (holder[key] as unknown[]).filter((_, index) => list.rankOf(index) < length)
    }
  }
}

/** The object that has the path's last key. An error may have left a null on the way to it. */
function holderOf(data: Holder, path: ResponsePath): Holder | undefined {
  return responsePathAsArray(path.prev).reduce<Holder | undefined>((at, key) => at?.[key] as Holder, data) ?? undefined
}
