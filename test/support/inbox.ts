import type { Client } from './client.js'

/** Why each item is in an actor's inbox, in the inbox's order. */
export async function reasonsOf(actor: Client) {
  return (await actor.inbox()).map(({ reason }) => reason)
}

export async function emptyInbox(actor: Client) {
  await actor.mutate('acknowledge', { ids: (await actor.inbox()).map(({ id }) => id) })
}
