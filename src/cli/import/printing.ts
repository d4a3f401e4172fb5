// An import's progress, problems and report. Problems are printed as they come, so that none has to be kept.
import { counted } from '../../client/reports/counted.js'
import type { FileReport } from '../../import/entries.js'
import { figure, FORMAT_NAMES, kindsOf, totalsOf, type ImportProblem, type ImportReport } from '../../import/report.js'
import type { Session } from '../session/session.js'
import { styled } from '../terminal/output.js'
import { inertJson } from '../../protocol/inert.js'
import { oneLine } from '../terminal/text.js'

const BAR_COLUMNS = 24
/** More files than this are summed up. */
const MAX_FILE_ROWS = 20

export class Printer {
  private problems = 0

  constructor(private readonly session: Session) {}

  progress(report: ImportReport, share: number | undefined): void {
    const { err, json } = this.session
    if (!err.live || json) return
    const filled = Math.round((share ?? 0) * BAR_COLUMNS)
    const bar = `${'█'.repeat(filled)}${'░'.repeat(BAR_COLUMNS - filled)} ${Math.floor((share ?? 0) * 100)}% `
    err.transient((share === undefined ? '' : bar) + totalsOf(report, report.dryRun))
  }

  async problem(problem: ImportProblem): Promise<void> {
    const { out, err, json } = this.session
    if (json) out.write(this.problems === 0 ? '{\n  "problems": [\n    ' : ',\n    ', inertJson(problem))
    else err.line(styled('yellow', 'Skipped'), ` ${oneLine(`${problem.file}, ${problem.at}: ${problem.reason}`)}`)
    if (++this.problems % 100 === 0) await (json ? out : err).flushed()
  }

  report(report: ImportReport): void {
    const { out, err, json } = this.session
    if (json) {
      const rest = inertJson({ ...report, problems: undefined }, 2).slice(1)
      return out.line(this.problems === 0 ? '{\n  "problems": [],' : '\n  ],', rest)
    }
    if (err.live) err.transient('')
    const known = report.files.filter(({ format }) => format)
    this.remarks(report.files)
    if (known.length === 0) return
    out.table(
      ['FILE', 'FORMAT', report.dryRun ? 'TO LOAD' : 'LOADED', 'ALREADY THERE', 'SKIPPED'],
      (known.length > MAX_FILE_ROWS ? byFormat(known) : known).map(({ name, format, loaded, present, skipped }) => [
        name,
        FORMAT_NAMES[format!],
        ...[loaded, present, skipped].map(figure),
      ]),
      { cut: false },
    )
    out.line()
    const { createdActors: actors, dryRun } = report
    out.fields({
      Records: kindsOf(report),
      'New actors': actors.slice(0, 20).join(', ') + (actors.length > 20 ? ' and more' : ''),
    })
    out.line(`${totalsOf(report, report.dryRun)}.${dryRun ? ' This was a dry run, so nothing was stored.' : ''}`)
  }

  private remarks(files: FileReport[]): void {
    const isPassedOver = ({ format, error }: FileReport): boolean => !format && !error
    const passed = files.filter(isPassedOver).length
    for (const file of files) {
      if (file.error)
        this.session.err.line(styled('red', 'Cannot import'), ` ${oneLine(`${file.name}: ${file.error}`)}`)
      if (passed > MAX_FILE_ROWS && isPassedOver(file)) continue
      for (const note of file.notes) this.session.remark(`${file.name}: ${note}`)
    }
    if (passed > MAX_FILE_ROWS)
      this.session.remark(`Passed over ${counted(passed, 'file')} of other kinds, which --json lists.`)
  }
}

function byFormat(files: FileReport[]): FileReport[] {
  return [...new Set(files.map(({ format }) => format))].map((format) => {
    const alike = files.filter((file) => file.format === format)
    const sum = (key: 'loaded' | 'present' | 'skipped'): number => alike.reduce((all, file) => all + file[key], 0)
    const name = alike.length === 1 ? alike[0]!.name : counted(alike.length, 'file')
    return { ...alike[0]!, name, loaded: sum('loaded'), present: sum('present'), skipped: sum('skipped') }
  })
}
