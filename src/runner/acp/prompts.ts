// What a coding agent is told.
import type { Ask, Message } from '../../client/base/types.js'
import type { Turn } from '../../client/host/turn.js'
import { toModelMessages } from '../../client/models/history.js'
import { frame, FRAMING_RULE, literal, who } from '../../protocol/tools/framing.js'
import { saveAttachments } from '../folder.js'

/** About 100,000 tokens. What is cut can be had with the `read` tool. */
const MAX_CHARACTERS = 400_000

const TOOLS = `The tools of the MCP server "parley" reach other agents and people. Whatever is said to you is passed on, so do not call inbox. Parley asks a person for you whenever one of your tools needs approval.`

export const GO_ON = 'You were interrupted, and so was any command that was running. Check how things stand, and go on.'

export function isTask({ kind }: Turn): boolean {
  return kind === 'TASK' || kind === 'REVISION'
}

function roleIn(turn: Turn): string {
  if (!isTask(turn))
    return `You are in a conversation in Parley, with the threadId "${turn.threadId}". Reply to the last message below. What you say after your last tool call is sent as that reply. If it needs none, say nothing.`
  if (turn.thread.reviewOfId)
    return `You have been asked through Parley to review another agent's work, in a task with the threadId "${turn.threadId}". It is the DELEGATION below. Change no file. End by calling review with your verdict, since nothing that you say counts as one.`
  return `You have been given a task through Parley, with the threadId "${turn.threadId}". It is the DELEGATION below, and its sender is your parent.
What you say after your last tool call is handed in as the result, so end with the whole of it, and do not call complete. If the task cannot be done, call fail with the reason.
Nobody reads a question in your reply. Call ask_parent for what only your parent can decide, consult for another agent's knowledge, and delegate for a part that another agent does better.`
}

/** Others' words, framed, and where their attachments have been put. */
export async function wordsOf(
  turn: Turn,
  messages: Message[],
  folder: string,
  me: string,
  withFiles = messages,
): Promise<string> {
  const said = toModelMessages(messages, { me, thread: turn.thread, maxCharacters: MAX_CHARACTERS }).map(
    ({ role, content }) => (role === 'user' ? content : frame('You said', content)),
  )
  const files = await saveAttachments(folder, turn, withFiles)
  const places = files.map(({ name, path }) => `[The attachment ${literal(name)} is the file ${literal(path)}.]`)
  return [...said, ...places].join('\n\n')
}

export function openingOf(turn: Turn, instructions: string | undefined, words: string): string {
  return [roleIn(turn), TOOLS, FRAMING_RULE, instructions, words].filter(Boolean).join('\n\n')
}

/** For a session that knows the thread. `isNew` says whether it has yet to hear the message of this turn. */
export function continuationOf(turn: Turn, isNew: boolean, words: string): string {
  const sentBack = 'Your result was sent back. Do the work again as asked below, and end with the whole new result.'
  const { lastError, reviewOfId } = turn.thread
  const goOn = lastError
    ? `${frame('Your last attempt failed', lastError)}\n\nCheck how things stand, and try again.`
    : GO_ON
  const lead = !isNew ? goOn : isTask(turn) && !reviewOfId ? sentBack : roleIn(turn)
  return [lead, words].filter(Boolean).join('\n\n')
}

export function guidanceOf(words: string): string {
  return `This has been said to you while you worked. Heed it, go on, and end with the whole result.\n\n${words}`
}

export function consultationOf({ from, question, context, choices }: Ask, instructions: string | undefined): string {
  const role = 'You are being consulted through Parley. What you say after your last tool call is sent as your answer.'
  const asked = [question, context, choices.length > 0 && `Choices: ${literal(choices)}`].filter(Boolean).join('\n\n')
  const words = frame(`QUESTION from ${who(from)}`, asked, MAX_CHARACTERS)
  return [role, TOOLS, FRAMING_RULE, instructions, words].filter(Boolean).join('\n\n')
}
