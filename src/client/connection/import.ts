// The server's side of an import. The readers of files are loaded only when one is made.
import type { ImportOptions, ImportReport, ImportSource } from '../../import/import.js'
import type { RecordOutcome } from '../../import/report.js'
import type { Abortable } from '../base/types.js'
import * as api from '../generated/operations.js'
import type { Connection } from './connection.js'

export async function importFiles(
  connection: Connection,
  sources: readonly ImportSource[],
  options: ImportOptions,
): Promise<ImportReport> {
  const { importInto } = await import('../../import/import.js')
  const { workspace } = await connection.request(api.WorkspaceNameDocument, {}, { signal: options.signal })
  const { limits } = await connection.request(api.ReadLimitsDocument, {}, { signal: options.signal })
  const loader = new RecordLoader(connection, options)
  return importInto({ workspace: workspace.name, limits, load: (records) => loader.load(records) }, sources, options)
}

/** Sends the batches of one import, one after another. */
export class RecordLoader {
  /** A dry run stores nothing, so the server cannot know what the earlier batches would have left. */
  private readonly provided = new Set<string>()
  private readonly named = new Set<string>()

  constructor(
    private readonly connection: Connection,
    private readonly options: { dryRun?: boolean } & Abortable = {},
  ) {}

  /** One outcome for each record, in order. A batch is at most 500 records, and must fit in a request. */
  async load(records: object[]): Promise<RecordOutcome[]> {
    const { dryRun, signal } = this.options
    if (!dryRun) {
      const { importRecords } = await this.connection.request(
        api.ImportRecordsDocument,
        { input: { records } },
        { signal },
      )
      return importRecords.outcomes
    }
    const { importRecords } = await this.connection.request(api.RehearseImportDocument, { records }, { signal })
    return importRecords.outcomes.map(({ status, reason, createdActors, provides, needs }) => {
      const loads = needs == null ? status === 'LOADED' : this.provided.has(needs)
      if (!loads) return { status, reason, createdActors: [] }
      if (provides.every((key) => this.provided.has(key))) return { status: 'PRESENT', reason: null, createdActors: [] }
      for (const key of provides) this.provided.add(key)
      return { status: 'LOADED', reason: null, createdActors: createdActors.filter((name) => this.isNew(name)) }
    })
  }

  private isNew(name: string): boolean {
    const key = name.normalize('NFKC').toUpperCase()
    return !this.named.has(key) && Boolean(this.named.add(key))
  }
}
