import DataLoader from 'dataloader'
import { notFound } from '../../base/errors.js'
import { byId } from '../../base/ids.js'
import type { RowOf, Where } from '../../store/find.js'
import type * as Model from '../../store/models.js'
import { MAX_KEYS } from '../../store/rows.js'
import { bytesIn, SLICE_BYTES } from '../../store/texts.js'
import { cleanText } from '../input/text.js'
import type { Call } from '../operations/call.js'
import {
  visibleAsks,
  visibleAttachments,
  visibleItems,
  visibleMessages,
  visibleRuns,
  visibleStages,
  visibleSteps,
  visibleThreads,
  visibleWebhooks,
} from './visibility.js'

/** What one caller sees during one request or one event. It remembers, so it must not outlive that. */
export class View<C extends Call = Call> {
  private readonly loaders = new Map<unknown, DataLoader<never, unknown>>()

  constructor(readonly call: C) {}

  /** A batching loader that lasts as long as this view. `load` is also its identity. */
  loader<Key, Value>(
    load: (call: C, keys: readonly Key[]) => Promise<Value[]>,
    maxBatchSize = MAX_KEYS,
  ): DataLoader<Key, Value> {
    let loader = this.loaders.get(load) as DataLoader<Key, Value> | undefined
    if (!loader) {
      loader = new DataLoader((keys) => load(this.call, keys), { maxBatchSize })
      this.loaders.set(load, loader as DataLoader<never, unknown>)
    }
    return loader
  }

  /** Forgets everything, as after a write. */
  clear(): void {
    this.loaders.clear()
  }

  /** Calls made side by side share one query. What the caller may not see is null. */
  find<Name extends keyof Found>(name: Name, id: string | null | undefined): Promise<Found[Name] | null> | null {
    return id == null ? null : this.loader(LOADERS[name]).load(cleanText(id))
  }

  /** Those of some rows that the caller may see, in their order. */
  async findAll<Name extends keyof Found>(name: Name, rows: Ids | PromiseLike<Ids>): Promise<Found[Name][]> {
    const found: (Found[Name] | null)[] = await Promise.all((await rows).map(({ id }) => this.find(name, id)))
    return found.filter((row) => row !== null)
  }

  /** For an id that a visible row holds. It can still have been hidden or deleted in the meantime. */
  async require<Name extends keyof Found>(name: Name, id: string): Promise<Found[Name]> {
    const row = await this.find(name, id)
    if (!row) throw notFound(name, id)
    return row
  }
}

type Ids = { id: string }[]

interface Found {
  workspace: Model.Workspace
  actor: Model.Actor
  capability: Model.Capability
  run: Model.Run
  thread: Model.Thread
  message: Model.Message
  step: Model.Step
  attachment: Model.Attachment
  ask: Model.Ask
  stage: Model.Stage
  workflow: Model.Workflow
  item: Model.InboxItem
  webhook: Model.Webhook
}

type Load<T> = (call: Call, ids: readonly string[]) => Promise<(T | null)[]>

/** SQLite steps over a long text to reach the columns behind it, so even a lean read of large rows takes time. */
const ROWS_A_SLICE = 125

function inOrder<T extends Model.Table>(table: T, visible: (caller: Call['caller']) => Where<T>): Load<RowOf<T>> {
  return async ({ find, caller, pacer }, ids) => {
    const rows = new Map<string, RowOf<T>>()
    for (let start = 0; start < ids.length; start += ROWS_A_SLICE) {
      const where = { AND: [{ id: { in: ids.slice(start, start + ROWS_A_SLICE) } }, visible(caller)] } as never
      const found = (await find(table, { where })) as (RowOf<T> & { id: string })[]
      for (const row of found) rows.set(row.id, row)
      if (found.length === ROWS_A_SLICE && bytesIn(...found) > SLICE_BYTES) await pacer.turn(caller.workspaceId)
    }
    return ids.map((id) => rows.get(id) ?? null)
  }
}

const LOADERS: { [Name in keyof Found]: Load<Found[Name]> } = {
  workspace: inOrder('Workspace', ({ workspaceId }) => ({ id: workspaceId })),
  actor: inOrder('Actor', ({ workspaceId }) => ({ workspaceId })),
  capability: inOrder('Capability', ({ workspaceId }) => ({ workspaceId })),
  run: inOrder('Run', visibleRuns),
  thread: inOrder('Thread', visibleThreads),
  message: inOrder('Message', visibleMessages),
  step: inOrder('Step', visibleSteps),
  attachment: inOrder('Attachment', visibleAttachments),
  ask: inOrder('Ask', visibleAsks),
  stage: inOrder('Stage', visibleStages),
  workflow: inOrder('Workflow', ({ workspaceId }) => ({ workspaceId })),
  item: inOrder('InboxItem', visibleItems),
  webhook: inOrder('Webhook', visibleWebhooks),
}

/** Reads the rows that belong to a visible one, oldest first: only for what is as visible as its owner. */
export function partsBy<T extends Model.Table>(
  table: T,
  column: keyof RowOf<T> & string,
  when?: Where<T>,
): (view: View, key: string) => Promise<RowOf<T>[]> {
  async function load({ find }: Call, keys: readonly string[]): Promise<RowOf<T>[][]> {
    const groups = new Map<unknown, RowOf<T>[]>(keys.map((key) => [key, []]))
    const rows = (await find(table, { where: { ...when, [column]: { in: keys } } as never })) as (RowOf<T> & {
      id: string
    })[]
    for (const row of rows.sort(byId)) groups.get(row[column])?.push(row)
    return [...groups.values()]
  }
  return (view, key) => view.loader(load).load(key)
}
