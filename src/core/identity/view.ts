import DataLoader from 'dataloader'
import { notFound } from '../../base/errors.js'
import { byId } from '../../base/ids.js'
import type { RowOf, Where } from '../../store/find.js'
import type * as Model from '../../store/models.js'
import { MAX_KEYS } from '../../store/rows.js'
import { cleanText } from '../input/text.js'
import type { Call } from '../operations/call.js'
import {
  visibleAsks,
  visibleAttachments,
  visibleItems,
  visibleMessages,
  visibleRuns,
  visibleStages,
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

  /** For an id that a visible row holds. It can still have been hidden or deleted in the meantime. */
  async require<Name extends keyof Found>(name: Name, id: string): Promise<Found[Name]> {
    const row = await this.find(name, id)
    if (!row) throw notFound(name, id)
    return row
  }
}

interface Found {
  workspace: Model.Workspace
  actor: Model.Actor
  capability: Model.Capability
  run: Model.Run
  thread: Model.Thread
  message: Model.Message
  attachment: Model.Attachment
  ask: Model.Ask
  stage: Model.Stage
  item: Model.InboxItem
  webhook: Model.Webhook
}

type Load<T> = (call: Call, ids: readonly string[]) => Promise<(T | null)[]>

function inOrder<T extends Model.Table>(table: T, visible: (caller: Call['caller']) => Where<T>): Load<RowOf<T>> {
  return async ({ find, caller }, ids) => {
    const where = { AND: [{ id: { in: ids } }, visible(caller)] } as never
    const found = (await find(table, { where })) as (RowOf<T> & { id: string })[]
    const rows = new Map(found.map((row) => [row.id, row]))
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
  attachment: inOrder('Attachment', visibleAttachments),
  ask: inOrder('Ask', visibleAsks),
  stage: inOrder('Stage', visibleStages),
  item: inOrder('InboxItem', visibleItems),
  webhook: inOrder('Webhook', visibleWebhooks),
}

/** Reads the rows that belong to a visible one, oldest first: only for what is as visible as its owner. */
export function partsBy<T extends Model.Table>(
  table: T,
  column: keyof RowOf<T> & string,
): (view: View, key: string) => Promise<RowOf<T>[]> {
  async function load({ find }: Call, keys: readonly string[]): Promise<RowOf<T>[][]> {
    const groups = new Map<unknown, RowOf<T>[]>(keys.map((key) => [key, []]))
    const rows = (await find(table, { where: { [column]: { in: keys } } as never })) as (RowOf<T> & {
      id: string
    })[]
    for (const row of rows.sort(byId)) groups.get(row[column])?.push(row)
    return [...groups.values()]
  }
  return (view, key) => view.loader(load).load(key)
}
