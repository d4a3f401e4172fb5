// When to consult: the advice that an agent can ask for, and the same rule as a check at completion.
import { quote, Refusal } from '../../../base/errors.js'
import type { Actor, Thread, Workspace } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { settingsOf } from '../../identity/settings.js'
import type { View } from '../../identity/view.js'
import { consultantsOf, type Consultant } from '../../identity/workspaces.js'
import { checkNames, checkRange, type Maybe } from '../../input/checks.js'
import { keyOf, listOf } from '../../input/text.js'

export interface Advice {
  need: 'NONE' | 'OPTIONAL' | 'MANDATORY'
  /** Those that the topics require, and who have not answered yet. */
  consultants: Consultant[]
  /** Whether a completion would pass now. */
  satisfied: boolean
  reason: string
}

interface Situation {
  workspace: Workspace
  askerId: string
  topics: string[]
  uncertainty: Maybe<number>
  /** Who has answered a consultation on the thread. */
  answerers: Actor[]
  actor(id: string): Promise<Actor>
}

async function advise({ workspace, askerId, topics, uncertainty, answerers, actor }: Situation): Promise<Advice> {
  const { optionalUncertainty, mandatoryUncertainty } = settingsOf(workspace)
  const keys = new Set(topics.map(keyOf))
  const required = consultantsOf(workspace).filter(
    ({ topic, agentId }) => keys.has(keyOf(topic)) && agentId !== askerId,
  )
  // Answering somebody else's consultation is not consulting.
  const others = answerers.filter(({ id }) => id !== askerId)
  const consultants = required.filter(
    ({ agentId }) => !others.some((answerer) => answerer.id === agentId || answerer.kind === 'PERSON'),
  )
  const unsure = uncertainty != null && uncertainty > mandatoryUncertainty
  const need =
    unsure || required.length > 0
      ? 'MANDATORY'
      : uncertainty != null && uncertainty >= optionalUncertainty
        ? 'OPTIONAL'
        : 'NONE'

  const unmet: string[] = []
  for (const { topic, agentId } of consultants) {
    const agent = await actor(agentId)
    unmet.push(
      `The topic ${quote(topic)} needs an answer from ${agent.retiredAt ? 'a person' : `${quote(agent.name)} or a person`}.`,
    )
  }
  if (unsure && others.length === 0)
    unmet.push(`An uncertainty above ${mandatoryUncertainty} needs an answer from an agent that knows, or a person.`)
  const allClear = {
    NONE: 'There is no need to consult.',
    OPTIONAL: 'Consulting may help, but is not required.',
    MANDATORY: 'The consultations needed have been answered.',
  }
  const reason =
    unmet.length > 0
      ? `${unmet.join(' ')} Name this thread when you consult, and wait for the answer before you complete.`
      : allClear[need]
  return { need, consultants, satisfied: unmet.length === 0, reason }
}

export async function requireConsulted(
  tx: Tx,
  thread: Thread,
  child: Actor,
  uncertainty: Maybe<number>,
): Promise<void> {
  const actor = (id: string): Promise<Actor> => tx.actors.require(id)
  const situation = { workspace: tx.workspace, askerId: child.id, topics: listOf(thread.topics), uncertainty, actor }
  // Most completions need no consultation, and are spared reading them.
  if ((await advise({ ...situation, answerers: [] })).satisfied) return
  const answered = await tx.answeredConsultationsOn.get(thread.id)
  const advice = await advise({
    ...situation,
    answerers: await Promise.all(answered.flatMap(({ answeredById }) => (answeredById ? [actor(answeredById)] : []))),
  })
  if (advice.satisfied) return
  const agents = new Set(await Promise.all(advice.consultants.map(({ agentId }) => actor(agentId))))
  const consult = [...agents].filter((agent) => !agent.retiredAt).map((agent) => agent.name)
  throw new Refusal('CONSULTATION_REQUIRED', advice.reason, { consult })
}

export async function readAdvice(
  view: View,
  args: { uncertainty?: Maybe<number>; topics?: Maybe<readonly string[]>; threadId?: Maybe<string> },
): Promise<Advice> {
  const { reader, limits, caller } = view.call
  checkRange('uncertainty', args.uncertainty, 0, 1)
  const actor = (id: string): Promise<Actor> => view.require('actor', id)
  const thread = args.threadId == null ? undefined : await view.require('thread', args.threadId)
  const answered = thread
    ? await reader.ask.findMany({
        where: { threadId: thread.id, messageId: null, purpose: null, status: 'ANSWERED' },
        select: { answeredById: true },
      })
    : []
  return advise({
    workspace: await view.require('workspace', caller.workspaceId),
    askerId: thread?.childId ?? caller.id,
    topics: [...listOf(thread?.topics ?? null), ...checkNames(limits, 'topics', args.topics)],
    uncertainty: args.uncertainty,
    answerers: await Promise.all(answered.flatMap(({ answeredById }) => (answeredById ? [actor(answeredById)] : []))),
    actor,
  })
}
