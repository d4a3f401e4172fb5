// A scripted team that ships one feature. It needs only an admin's client, so it runs on any server.
import { ParleyError } from '../../client/base/errors.js'
import { CursorDocument } from '../../client/generated/operations.js'
import type { Parley } from '../../client/parley.js'
import { optional, pause } from '../../client/base/signals.js'
import { CAST, RUN, type Name } from './cast.js'
import { Guide } from './guide.js'
import { consulted, handle, type Scene } from './roles.js'
import { tellStory } from './story.js'

export interface TeamOptions {
  /** Seconds between steps: 0 unless given, which runs the story at once. */
  pace?: number
}

export interface Team {
  /** The place in the log just before the story. */
  cursor: string
  /** The key of the run that holds the story's threads and stages. */
  run: string
  /** Where Guide narrates, and replies to whoever writes. */
  conversationId: string
  /** Resolves when the story has ended, one way or another. The agents go on serving. */
  finished: Promise<void>
  close(): Promise<void>
}

export async function startTeam(admin: Parley, { pace = 0 }: TeamOptions = {}): Promise<Team> {
  const stopping = new AbortController()
  const { signal } = stopping
  const agents = {} as Record<Name, Parley>
  for (const [name, { description, capability }] of Object.entries(CAST)) {
    const capabilities = capability ? [capability] : []
    agents[name as Name] = await admin.registerAgent({ name, description: `Scripted. ${description}`, capabilities })
  }
  const { cursor } = await admin.connection.request(CursorDocument)
  const beat = async (steps = 1): Promise<void> => void (pace > 0 && (await pause(steps * pace * 1000, signal)))
  const guide = await Guide.start(agents.Guide, (await admin.me()).name, beat, signal)
  const scene: Scene = { beat, narrate: (heading, text) => guide.narrate(heading, text) }

  const hosts = await Promise.all(
    Object.entries(agents).map(([name, agent]) =>
      agent.host(
        () => (turn) =>
          turn.message.type === 'DELEGATION' ? handle(turn, scene) : guide.reply(turn, name === 'Guide'),
        { onConsultation: (ask, me) => consulted(ask, me, scene), log() {} },
      ),
    ),
  )
  // Whoever watches may retire an agent, which ends its host.
  for (const host of hosts) void optional(host.done)

  const finished = tellStory(agents.Architect, scene, signal)
    .catch((error: unknown) => {
      if (signal.aborted || !(error instanceof ParleyError)) throw error
      return `The story ended early, and everybody concerned was told. ${error.message}`
    })
    .then((ending) => guide.narrate('The end', ending, { last: true }))

  return {
    cursor,
    run: RUN,
    conversationId: guide.threadId,
    finished: optional(finished),
    async close() {
      stopping.abort()
      await Promise.allSettled([finished, ...hosts.map((host) => host.close())])
      for (const agent of Object.values(agents)) agent.close()
    },
  }
}
