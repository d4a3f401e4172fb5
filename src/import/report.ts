// What an import has to say for itself.
import { note, type Counts, type Entry, type FileReport, type Format } from './entries.js'

/** How many problems and new actors a report lists. */
const MAX_LISTED = 1000

export const FORMAT_NAMES: Record<Format, string> = {
  parley: 'Parley export',
  consultations: 'Consultation log',
  registry: 'Registry database',
  personaut: 'Personaut conversations',
  'agent-card': 'A2A agent card',
  'mcp-tools': 'MCP tool list',
}

/** What the server made of a record. */
export interface RecordOutcome {
  status: 'LOADED' | 'PRESENT' | 'SKIPPED'
  reason?: string | null
  createdActors: string[]
}

/** A record that was skipped. */
export interface ImportProblem {
  file: string
  /** A line, a JSON path, or a table and a row's id. */
  at: string
  reason: string
}

export interface ImportReport extends Counts {
  dryRun: boolean
  /** By kind of record, such as "thread" or "message". */
  records: Record<string, Omit<Counts, 'skipped'>>
  /** The first 1,000. */
  createdActors: string[]
  files: FileReport[]
  /** The first 1,000. */
  problems: ImportProblem[]
}

export function emptyReport(dryRun: boolean): ImportReport {
  return { dryRun, loaded: 0, present: 0, skipped: 0, records: {}, createdActors: [], files: [], problems: [] }
}

export function figure(count: number): string {
  return count.toLocaleString('en-US')
}

export function totalsOf({ loaded, present, skipped }: Counts, dryRun: boolean): string {
  return `${figure(loaded)} ${dryRun ? 'to load' : 'loaded'}, ${figure(present)} already there, ${figure(skipped)} skipped`
}

/** Such as "3 threads, 8 messages". Actors are left to `createdActors`, since most come with other records. */
export function kindsOf({ records }: ImportReport): string {
  const singulars: Record<string, string> = { usage: 'usage record' }
  const plurals: Record<string, string> = { capability: 'capabilities', packed: 'packed', usage: 'usage records' }
  return Object.entries(records)
    .filter(([kind, { loaded }]) => loaded > 0 && kind !== 'actor')
    .map(([kind, { loaded }]) =>
      kind === 'settings'
        ? 'the settings'
        : `${figure(loaded)} ${loaded === 1 ? (singulars[kind] ?? kind) : (plurals[kind] ?? `${kind}s`)}`,
    )
    .join(', ')
}

/** Counts a batch in, and gives its problems. */
export function tally(report: ImportReport, entries: Entry[], outcomes: RecordOutcome[]): ImportProblem[] {
  const problems: ImportProblem[] = []
  const skip = ({ file, at }: Entry, reason: string): void => {
    report.skipped++
    file.skipped++
    problems.push({ file: file.name, at, reason })
  }
  const count = ({ file }: Entry, kind: string, how: 'loaded' | 'present'): void => {
    for (const counts of [report, file, (report.records[kind] ??= { loaded: 0, present: 0 })]) counts[how]++
  }
  let next = 0
  for (const entry of entries) {
    if ('reason' in entry) skip(entry, entry.reason)
    else if ('repeats' in entry) count(entry, entry.repeats, 'present')
    else {
      const { status, reason, createdActors } = outcomes[next++]!
      report.createdActors.push(...createdActors.slice(0, MAX_LISTED - report.createdActors.length))
      if (status === 'SKIPPED') skip(entry, reason ?? 'The server left it out.')
      else if (!entry.implied) count(entry, entry.record.record, status === 'LOADED' ? 'loaded' : 'present')
    }
  }
  report.problems.push(...problems.slice(0, MAX_LISTED - report.problems.length))
  return problems
}

/** Tells when a file gives capabilities to an agent that it did not create, which may only share the name. */
export class Additions {
  /** The file that created each actor. */
  private readonly creators = new Map<string, FileReport>()

  note(entries: Entry[], outcomes: RecordOutcome[]): void {
    for (const [i, { file, record }] of entries.filter((entry) => 'record' in entry).entries()) {
      const { status, createdActors } = outcomes[i]!
      for (const name of createdActors) this.creators.set(name, file)
      if (record.record !== 'capability' || status !== 'LOADED' || this.creators.get(record.agent) === file) continue
      note(file, `There is already an agent named ${record.agent}, and this file adds to its capabilities.`)
    }
  }
}
