// The text of the SDK's tool results: a verdict, and then other people's words, framed and within `room`.
import { profileOf } from '../../protocol/tools/descriptions.js'
import { frame, literal, who } from '../../protocol/tools/framing.js'
import { askVerdict, taskVerdict } from '../../protocol/tools/verdicts.js'
import type { Agent, Ask, Thread } from '../base/types.js'

/** Less than this is not worth showing of a text. */
const LEAST_ROOM = 1000

export function askResult(ask: Ask, room: number): string {
  const verdict = askVerdict(ask)
  if (!ask.answeredBy) return verdict
  const confidence = ask.confidence == null ? '' : `, confidence ${ask.confidence}`
  const sources = ask.sources.length > 0 ? `\n\nSources: ${ask.sources.join(', ')}` : ''
  const heading = `ANSWER from ${who(ask.answeredBy)}${confidence}`
  return `${verdict}\n${frame(heading, (ask.answer ?? '') + sources, room - verdict.length - 1)}`
}

export function taskResult(thread: Thread, room: number): string {
  const verdict = taskVerdict(thread)
  // A parent or operator can close a task too, so the text is the task's, and not said to be the child's.
  const task = thread.child ? `the task given to ${who(thread.child)}` : 'the conversation'
  const [what, text] = thread.status === 'COMPLETED' ? ['RESULT', thread.result] : ['ERROR', thread.error]
  return `${verdict}\n${frame(`${what} of ${task}`, text ?? '', room - verdict.length - 1)}`
}

/** Those that do not fit are shown by the next wait. */
export function questionsResult(threadId: string, questions: Ask[], room: number): string {
  const shown = questions.slice(0, Math.floor(room / LEAST_ROOM))
  const verdict =
    `NOT FINISHED YET: task ${threadId} is still active. An agent is waiting for you: ` +
    `call answer with the askId below. Do not delegate again.`
  const framed = shown.map(({ id, from, thread, question, choices }) =>
    frame(
      `QUESTION from ${who(from)} in task ${thread?.id}, askId "${id}"`,
      question + (choices.length > 0 ? `\n\nChoices: ${literal(choices)}` : ''),
      Math.floor((room - verdict.length) / shown.length) - 1,
    ),
  )
  return [verdict, ...framed].join('\n')
}

export function agentsResult(agents: Agent[], room: number): string {
  if (agents.length === 0) return 'No agent matches. Call find_agents with fewer words, or with none.'
  const each = Math.max(LEAST_ROOM, Math.floor(room / agents.length)) - 200
  const parts: string[] = []
  let left = room - 200
  for (const agent of agents) {
    const state = `${agent.online ? 'online' : 'offline'}, ${agent.activeThreadCount} active tasks`
    const part = frame(`agent ${literal(agent.name)}, ${state}`, profileOf(agent), each)
    if ((left -= part.length + 1) < 0) break
    parts.push(part)
  }
  const more = parts.length < agents.length ? ` The first ${parts.length} follow: narrow the search for others.` : ''
  return [`Agents found: ${agents.length}.${more}`, ...parts].join('\n')
}
