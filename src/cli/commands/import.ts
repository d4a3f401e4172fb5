import type { Command } from 'commander'
import type { ImportReport } from '../../import/report.js'
import { EXIT, Exit, usage } from '../terminal/exit.js'
import { examples } from '../session/flags.js'
import type { Io } from '../terminal/io.js'
import { act, type Session } from '../session/session.js'

interface ImportFlags {
  dryRun?: boolean
  strict?: boolean
  agent?: string
  fromWorkspace?: string
}

export function addImport(program: Command, io: Io): void {
  const command = program
    .command('import')
    .description('load history and capabilities from files or folders')
    .argument('[file...]', 'a file or folder of any known format, or - for standard input')
    .option('--dry-run', 'report what would be loaded, and store nothing')
    .option('--strict', 'exit with 1 if any record or file was skipped')
    .option('--agent <name>', 'who gets the capabilities of an agent card or tool list')
    .option('--from-workspace <name>', "whose lines to take from a Parley server's consultation log")
    .addHelpText(
      'after',
      `
Formats, told by content: Parley's exports and archives, consultation logs, registry.db,
Personaut conversations, A2A agent cards and MCP tool lists. Any may be gzipped.
${examples(
  'parley import --dry-run registry.db logs/consultations.jsonl*',
  'parley import conversations/',
  'parley import --agent Librarian tools.json',
)}`,
    )
  act(command, io, importNamed)
}

async function importNamed(session: Session, flags: ImportFlags, names: string[]): Promise<void> {
  if (names.length === 0 && session.io.stdin.isTTY) throw usage('Name the files or folders to import.')
  if (flags.agent?.trim() === '') throw usage('--agent needs a name.')
  const [{ sourcesOf }, { Printer }] = await Promise.all([
    import('../import/sources.js'),
    import('../import/printing.js'),
  ])
  const printer = new Printer(session)
  const sources = await sourcesOf(session, names.length > 0 ? names : ['-'])
  let report: ImportReport | undefined
  try {
    report = await session.parley.import(sources, {
      dryRun: flags.dryRun,
      agent: flags.agent,
      fromWorkspace: flags.fromWorkspace,
      signal: session.signal,
      onProblem: (problem) => printer.problem(problem),
      onProgress: (soFar, share) => printer.progress((report = soFar), share),
    })
  } catch (error) {
    if (report) printer.report(report)
    if (report && !report.dryRun) session.remark('The import stopped early. Run it again to load the rest.')
    throw error
  }
  printer.report(report)

  const faulty = report.skipped > 0 || report.files.some(({ error }) => error)
  const read = report.loaded + report.present > 0 || (!faulty && report.files.some(({ format }) => format))
  if (!read) throw new Exit(EXIT.refused, 'Nothing could be imported.')
  if (faulty && flags.strict) throw new Exit(EXIT.refused, 'Not everything could be imported.')
}
