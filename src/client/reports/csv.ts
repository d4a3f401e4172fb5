export type Cell = string | number | null | undefined

/** Without it, Excel reads the file in the machine's own code page. */
const BOM = '\uFEFF'
/** Excel spills a longer cell into the next row. */
const MAX_CELL_LENGTH = 32_000
/** What could steer a terminal or reorder a line. */
const CONTROLS = /(?![\t\r\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu
/** Spreadsheets skip leading space, and East Asian ones take the full-width signs too. */
const FORMULA = /^[\t\r\n]|^[\s\p{Cf}]*[=+\-@＝＋－＠]/u

/** RFC 4180, in UTF-8. Text that a spreadsheet would run as a formula is given a leading apostrophe. */
export function toCsv(rows: readonly (readonly Cell[])[]): string {
  return BOM + rows.map((row) => `${row.map(field).join()}\r\n`).join('')
}

function field(cell: Cell): string {
  if (typeof cell !== 'string') return String(cell ?? '')
  const cut =
    cell.length > MAX_CELL_LENGTH ? `${cell.slice(0, MAX_CELL_LENGTH).replace(/[\ud800-\udbff]$/, '')}…` : cell
  const plain = cut.replace(CONTROLS, '').replace(/\r(?!\n)/g, '\n')
  const text = FORMULA.test(plain) ? `'${plain}` : plain
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text
}
