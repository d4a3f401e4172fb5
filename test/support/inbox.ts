import type { Client } from './client.js'

/** Why each item is in an actor's inbox, in the inbox's order. */
export async function reasonsOf(actor: Client) {
  return (await actor.inbox()).map(({ reason }) => reason)
}

export async function emptyInbox(...actors: Client[]) {
  for (const actor of actors) {
    for (let items; (items = await actor.inbox()).length > 0;)
      await actor.mutate('acknowledge', { ids: items.map(({ id }) => id) })
  }
}
