// The driver for a remote A2A agent. Each turn is a task there, and the turns of a thread share a context.
import { Part, TaskState, type Message, type Task } from '@a2a-js/sdk'
import type { Client } from '@a2a-js/sdk/client'
import type { Turn } from '../../client/host/turn.js'
import { briefingOf } from '../briefing.js'
import type { Driver, Outcome, Setting } from '../driver.js'
import { runErrand, type Errand, type Memory } from './errand.js'
import { fileParts, filesIn, resultOf, textIn, textPart } from './parts.js'

/** With the id of the turn that it belongs to. */
type Saved = Memory & { turn?: string }

/** For a start to be answered, and its task then cancelled. */
const GRACE_SECONDS = 4
const STATUS_LENGTH = 500
const VERDICT = 'Begin your result with ACCEPT, or with SEND_BACK and then what has to change.'

export function a2aDriver(client: Client, url: string): Driver {
  /** In a conversation, what the agent asks is its reply. */
  const talk = { client, lasts: false, ask: async (parts: Part[]) => resultOf([{ parts }]) }
  return {
    program: { words: [url], graceSeconds: GRACE_SECONDS },
    exitIsVerdict: true,
    async runTask(turn, setting) {
      const outcome = await runTask(client, turn, setting)
      return turn.thread.reviewOfId && 'result' in outcome ? verdictIn(outcome.result.toString()) : outcome
    },
    reply(turn, { instructions }) {
      const memory = { contextId: savedIn(turn).contextId }
      return runErrand({
        ...talk,
        signal: turn.signal,
        memory,
        // A task's thread keeps the memory of its task.
        save: async () =>
          turn.thread.child ? undefined : turn.saveCheckpoint({ a2a: { contextId: memory.contextId } }),
        opening: async () => ({
          parts: [textPart(instructions, turn.content), ...(await fileParts(turn, [turn.message]))],
        }),
      })
    },
    consult({ question, context, choices }, { signal }, { instructions }) {
      const parts = [
        textPart(instructions, question, context, choices.length > 0 && `Choices: ${JSON.stringify(choices)}`),
      ]
      return runErrand({ ...talk, signal, memory: {}, save: async () => {}, opening: async () => ({ parts }) })
    },
  }
}

function verdictIn(text: string): Outcome {
  const [, verdict, remark = ''] = /^\W*(ACCEPT|SEND_BACK)\b[\s*:.]*(.*)/s.exec(text) ?? []
  if (verdict === 'ACCEPT') return { result: Buffer.from(remark) }
  if (verdict) return { fault: remark || 'No reason was given.', declined: true }
  return { fault: 'The remote agent gave no verdict.', details: text }
}

function savedIn({ checkpoint }: Turn): Saved {
  return (checkpoint as { a2a?: Saved } | null)?.a2a ?? {}
}

function runTask(client: Client, turn: Turn, setting: Setting): Promise<Outcome> {
  const saved = savedIn(turn)
  const isSame = saved.turn === turn.id
  const memory: Saved = isSame ? { ...saved } : { turn: turn.id, contextId: saved.contextId }
  return runErrand({
    client,
    signal: turn.signal,
    memory,
    lasts: true,
    save: () => turn.saveCheckpoint({ a2a: memory }),
    opening: () => openingOf(turn, setting, isSame ? undefined : saved.taskId),
    ask: askingIn(turn),
    onChange: reportingTo(turn),
  })
}

/** Work that is sent back is a new task there, since a completed one takes no more messages. */
async function openingOf(
  turn: Turn,
  { instructions }: Setting,
  earlier: string | undefined,
): Promise<Partial<Message>> {
  const { task, said } = await briefingOf(turn, false)
  const { arguments: data, capability, priorResults, outputSchema, reviewOfId } = turn.thread
  const before = priorResults.map(({ child, status, result }) => ({ agent: child.name, status, result }))
  const text = textPart(
    instructions,
    ...[task, ...said].map(({ content }) => content),
    reviewOfId && VERDICT,
    before.length > 0 && `The results of the stage before: ${JSON.stringify(before)}`,
    outputSchema != null && `The result must be JSON that fits this schema: ${JSON.stringify(outputSchema)}`,
  )
  const files = await fileParts(turn, [task, ...said])
  await turn.markSeen(said)
  await turn.resumed()
  return {
    parts: [text, ...(data == null ? [] : [Part.fromJSON({ data })]), ...files],
    metadata: capability ? { skillId: capability } : undefined,
    referenceTaskIds: earlier ? [earlier] : [],
  }
}

/** An agent that is at work may start over if it is sent a message, so guidance waits for the next answer. */
function askingIn(turn: Turn): Errand['ask'] {
  return async (parts, signal) => {
    const question = textIn(parts).trim() || 'The remote agent needs more input, and does not say what.'
    const { status, answer } = await turn.ask(question, { attachments: filesIn(parts), signal })
    if (status !== 'ANSWERED') return { fault: `The remote agent's question was not answered, and is ${status}.` }
    const guidance = await turn.guidance()
    return [textPart(answer, ...guidance.map(({ content }) => content)), ...(await fileParts(turn, guidance))]
  }
}

/** What it says while it works is the task's status, and its artifacts are a draft as they grow. */
function reportingTo(turn: Turn): (task: Task) => void {
  let drafted = ''
  return ({ status, artifacts }) => {
    if (status?.state !== TaskState.TASK_STATE_WORKING) return
    turn.active(textIn(status.message?.parts).slice(0, STATUS_LENGTH).toWellFormed())
    const text = artifacts.map(({ parts }) => textIn(parts)).join('\n\n')
    if (text === drafted || !text.startsWith(drafted)) return
    turn.draft(text.slice(drafted.length)).catch(() => {})
    drafted = text
  }
}
