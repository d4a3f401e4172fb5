import DataLoader from 'dataloader'
import { notFound } from '../../base/errors.js'
import type * as Model from '../../store/models.js'
import { MAX_KEYS } from '../../store/rows.js'
import type { Call } from '../hub.js'
import { cleanText } from '../text.js'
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
export class View {
  private readonly loaders = new Map<unknown, DataLoader<never, unknown>>()

  constructor(readonly call: Call) {}

  /** A batching loader that lasts as long as this view. `load` is also its identity. */
  loader<Key, Value>(
    load: (call: Call, keys: readonly Key[]) => Promise<Value[]>,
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

function inOrder<T extends { id: string }>(
  read: (reader: Model.Reader, caller: Call['caller'], id: { in: string[] }) => Promise<T[]>,
): Load<T> {
  return async ({ hub, caller }, ids) => {
    const rows = new Map((await read(hub.reader, caller, { in: [...ids] })).map((row) => [row.id, row]))
    return ids.map((id) => rows.get(id) ?? null)
  }
}

const LOADERS: { [Name in keyof Found]: Load<Found[Name]> } = {
  workspace: inOrder((db, { workspaceId }) => db.workspace.findMany({ where: { id: workspaceId } })),
  actor: inOrder((db, { workspaceId }, id) => db.actor.findMany({ where: { id, workspaceId } })),
  capability: inOrder((db, { workspaceId }, id) => db.capability.findMany({ where: { id, workspaceId } })),
  run: inOrder((db, caller, id) => db.run.findMany({ where: { id, ...visibleRuns(caller) } })),
  thread: inOrder((db, caller, id) => db.thread.findMany({ where: { id, ...visibleThreads(caller) } })),
  message: inOrder((db, caller, id) => db.message.findMany({ where: { id, ...visibleMessages(caller) } })),
  attachment: inOrder((db, caller, id) => db.attachment.findMany({ where: { id, ...visibleAttachments(caller) } })),
  ask: inOrder((db, caller, id) => db.ask.findMany({ where: { id, ...visibleAsks(caller) } })),
  stage: inOrder((db, caller, id) => db.stage.findMany({ where: { id, ...visibleStages(caller) } })),
  item: inOrder((db, caller, id) => db.inboxItem.findMany({ where: { id, ...visibleItems(caller) } })),
  webhook: inOrder((db, caller, id) => db.webhook.findMany({ where: { id, ...visibleWebhooks(caller) } })),
}
