import type { Client } from './client.js'

/** For `agent`: capabilities that have only a name. */
export function able(...names: string[]) {
  return { capabilities: names.map((name) => ({ name })) }
}

export function publish(agent: Client, ...capabilities: object[]) {
  return agent.mutate('setCapabilities', { capabilities })
}

/** Each ACCESS_DENIED that the reader may see, as who was refused and why. */
export async function denialsSeenBy(reader: Client) {
  return (await reader.events({ kinds: ['ACCESS_DENIED'] })).map(({ actor, reason }) => [actor.name, reason])
}
