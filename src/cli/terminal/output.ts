import { inert, inertJson } from '../../protocol/inert.js'
import type { Environment, Sink } from './io.js'
import { oneLine, padded, shorten, widthOf } from './text.js'

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, magenta: 35, cyan: 36 }
const ERASE_LINE = '\r\x1b[2K'
const GAP = '  '

export type Style = keyof typeof STYLES
export type Span = string | { text: string; style: Style | undefined }

export function styled(style: Style | undefined, text: string): Span {
  return { text, style }
}

function textOf(span: Span): string {
  return typeof span === 'string' ? span : span.text
}

function mapText(span: Span, change: (text: string) => string): Span {
  return styled(typeof span === 'string' ? undefined : span.style, change(textOf(span)))
}

/** The one way to a standard stream. All text is made inert here, so no caller can forget to. */
export class Output {
  /** Whether a line can be redrawn. */
  readonly live: boolean
  private readonly coloured: boolean
  private transientShown = false

  constructor(
    private readonly sink: Sink,
    env: Environment,
  ) {
    this.live = Boolean(sink.isTTY) && env.TERM !== 'dumb'
    this.coloured = this.live && !env.NO_COLOR
  }

  /** Unlimited in a pipe, where nothing should be cut. */
  get columns(): number {
    return this.sink.isTTY ? this.sink.columns || 80 : Infinity
  }

  write(...spans: Span[]): void {
    this.emit(spans.map((span) => this.render(span)).join(''))
  }

  line(...spans: Span[]): void {
    this.write(...spans, '\n')
  }

  /** A result or answer as it is, with a final line break if it lacks one. */
  text(text: string): void {
    const shown = inert(text)
    if (shown) this.write(shown, shown.endsWith('\n') ? '' : '\n')
  }

  /** Somebody's text under a heading. Each line is marked, so that none can pass for another heading. */
  quote(text: string): void {
    const shown = inert(text).trimEnd()
    if (shown) this.write(shown.replace(/^(?=.)/gm, '    '), '\n')
  }

  json(value: unknown, { compact = false } = {}): void {
    this.emit(`${inertJson(value, compact ? undefined : 2)}\n`)
  }

  /** Cells on one line, of which the last is cut to fit a terminal. */
  row(cells: Span[], widths: number[] = [], { cut = true } = {}): void {
    const lead = cells
      .slice(0, -1)
      .map((cell, i) => mapText(cell, (text) => padded(oneLine(text), widths[i] ?? 0) + GAP))
    const room = cut ? Math.max(24, this.columns - widthOf(lead.map(textOf).join(''))) : Infinity
    const last = mapText(cells.at(-1) ?? '', (text) => (room < Infinity ? shorten(oneLine(text), room) : oneLine(text)))
    const spans = [...lead, last]
    while (spans.length > 0 && !textOf(spans.at(-1) ?? '').trim()) spans.pop()
    this.line(...spans.map((span, i) => (i === spans.length - 1 ? mapText(span, (text) => text.trimEnd()) : span)))
  }

  table(headings: string[], rows: Span[][], { cut = true } = {}): void {
    const all = headings.length > 0 ? [headings.map((heading) => styled('dim', heading)), ...rows] : rows
    const widths = (all[0] ?? [])
      .slice(0, -1)
      .map((_, i) => all.reduce((widest, row) => Math.max(widest, widthOf(oneLine(textOf(row[i] ?? '')))), 0))
    for (const row of all) this.row(row, widths, { cut })
  }

  /** A line that whatever is written next replaces. Only for a `live` output. */
  transient(text: string): void {
    this.emit(text && shorten(oneLine(text), this.columns - 1))
    this.transientShown = text !== ''
  }

  /** Labelled values, without those that are absent. Nothing is cut. */
  fields(fields: Record<string, Span | null | undefined | false>): void {
    const rows = Object.entries(fields).flatMap(([label, value]) => (value ? [[styled('dim', label), value]] : []))
    this.table([], rows, { cut: false })
  }

  /** Resolves when all that was written has been taken, to whether it could be. */
  flushed(): Promise<boolean> {
    return new Promise((resolve) => this.sink.write('', (error) => resolve(!error)))
  }

  private render(span: Span): string {
    const text = inert(textOf(span))
    const style = typeof span === 'string' ? undefined : span.style
    return this.coloured && style && text ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text
  }

  private emit(text: string): void {
    const all = (this.transientShown ? ERASE_LINE : '') + text
    this.transientShown = false
    if (all) this.sink.write(all)
  }
}
