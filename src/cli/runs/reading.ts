// What the commands read of a run.
import type { Actor, Ask } from '../../client/base/types.js'
import { allPages } from '../../client/connection/reading.js'
import * as api from '../generated/operations.js'
import type { Session } from '../session/session.js'
import { usage } from '../terminal/exit.js'

export type Run = NonNullable<api.RunDetailsQuery['run']>
export type Stage = api.StageInRunFragment

export async function readRun(session: Session, key: string): Promise<Run> {
  const { run } = await session.request(api.RunDetailsDocument, { key })
  if (run) return run
  throw usage(
    `${JSON.stringify(key)} is not the id of a thread, ask or stage, or the key of a run that you can see. "parley runs" lists the runs.`,
  )
}

/** In an order in which each comes after those that it needs. */
export function readStages(session: Session, key: string): Promise<Stage[]> {
  return allPages(async (after) => (await session.request(api.RunStagesDocument, { key, after })).stages)
}

/** What the run cannot get past by itself. */
export interface Needs {
  asks: Ask[]
  reviews: api.ActiveTaskFragment[]
  /** The agents that have tasks in their queue, and are offline. */
  absent: string[]
}

/** What waits for people, or for the caller. */
export async function readNeeds(session: Session, key: string, me: Actor): Promise<Needs> {
  const asks = await allPages(async (after) => (await session.request(api.RunAsksDocument, { key, after })).asks)
  const tasks = await allPages(
    async (after) => (await session.request(api.RunActiveTasksDocument, { key, after })).threads,
  )
  const isOurs = (actor: Actor | null | undefined): boolean => actor?.__typename === 'Person' || actor?.name === me.name
  const offline = tasks.flatMap(({ state, child }) =>
    state === 'QUEUED' && child && 'online' in child && !child.online ? child.name : [],
  )
  return {
    asks: asks.filter(({ status, to }) => status === 'ESCALATED' || isOurs(to)),
    reviews: tasks.filter(({ review }) => review?.phase === 'PEOPLE' || isOurs(review?.reviewer)),
    absent: [...new Set(offline)],
  }
}

export function absenceText(name: string): string {
  return `${name} has tasks in its queue, and is offline. Start it, as with "parley up".`
}

export function reviewHint(id: string): string {
  return `Read it with "parley review ${id}", and give your verdict there with --accept or --send-back TEXT.`
}
