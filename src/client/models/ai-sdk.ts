// Ties a call of the Vercel AI SDK to the work in hand. Nothing of `ai` is imported.
import { newKey } from '../base/keys.js'
import type { Consulting } from '../host/consulting.js'
import { describe } from '../host/options.js'
import { Turn } from '../host/turn.js'

type Execute = (input: unknown, options: { toolCallId: string }) => unknown

/** The parts of the options of `generateText` that are used here. */
interface CallOptions {
  tools?: Record<string, { execute?: Execute }>
  abortSignal?: AbortSignal
  prepareStep?(step: unknown): unknown
  onStepFinish?(step: ModelStep): unknown
}

interface ModelStep {
  model: { modelId: string }
  usage: { inputTokens?: number; outputTokens?: number; inputTokenDetails?: { cacheReadTokens?: number } }
  content: { type: string; toolCallId: string; toolName: string; input?: unknown; output?: unknown; error?: unknown }[]
}

type Ending = { output: unknown } | { error: unknown }

/** When one of these succeeds, the thread is closed and takes no more steps. */
const CLOSING_TOOLS = ['complete', 'fail']

/**
 * Gives options for `generateText`, `streamText` or a `ToolLoopAgent` that also report the model's usage and its tool
 * calls, start neither a model's step nor a tool during a pause, and abort when the work is stopped.
 */
export function tracked<Options extends object>(me: Turn | Consulting, options: Options): Options {
  const { tools, abortSignal, prepareStep, onStepFinish } = options as CallOptions
  const executed = new Set<string>()
  const resumed = (): Promise<void> => me.during(abortSignal, async () => {})

  const watched =
    (name: string, execute: Execute): Execute =>
    async (input, call) => {
      executed.add(call.toolCallId)
      const key = newKey()
      if (!CLOSING_TOOLS.includes(name)) {
        await resumed()
        record(me, key, name, input)
      }
      try {
        const output = await lastOf(await execute(input, call))
        record(me, key, name, input, { output })
        return output
      } catch (error) {
        record(me, key, name, input, { error })
        throw error
      }
    }

  const added: CallOptions = {
    abortSignal: AbortSignal.any([me.signal, abortSignal].filter((signal) => signal !== undefined)),
    tools:
      tools &&
      Object.fromEntries(
        Object.entries(tools).map(([name, tool]) => [
          name,
          tool.execute ? { ...tool, execute: watched(name, tool.execute.bind(tool)) } : tool,
        ]),
      ),
    async prepareStep(step) {
      await resumed()
      return prepareStep?.(step)
    },
    async onStepFinish(step) {
      // Calls that the provider ran itself, and calls that were not valid.
      for (const { type, toolCallId, toolName, input, output, error } of step.content)
        if ((type === 'tool-result' || type === 'tool-error') && !executed.has(toolCallId))
          record(me, newKey(), toolName, input, type === 'tool-error' ? { error } : { output })
      executed.clear()
      reportUsage(me, step)
      // The answers tell of a pause. It is waited out only before another step, so that a result is still handed in.
      await me.flush().catch(() => {})
      await onStepFinish?.(step)
    },
  }
  return { ...options, ...added }
}

function reportUsage(me: Turn | Consulting, { model, usage }: ModelStep): void {
  const { inputTokens = 0, outputTokens = 0, inputTokenDetails } = usage
  const cachedTokens = Math.min(inputTokens, inputTokenDetails?.cacheReadTokens ?? 0)
  if (inputTokens + outputTokens > 0) void me.usage({ model: model.modelId, inputTokens, cachedTokens, outputTokens })
}

/** An answer to a consultation has no thread of its own to keep steps in. */
function record(me: Turn | Consulting, key: string, title: string, input: unknown, ending?: Ending): void {
  if (!(me instanceof Turn) || me.finished) return
  const step = { key, title, input: textOf(input) }
  if (!ending) void me.step(step)
  else if ('error' in ending) void me.step({ ...step, status: 'FAILED', output: describe(ending.error) })
  else void me.step({ ...step, status: 'SUCCEEDED', output: textOf(ending.output) })
}

function textOf(value: unknown): string | undefined {
  try {
    return typeof value === 'string' ? value : JSON.stringify(value)
  } catch {
    return 'This cannot be shown as JSON.'
  }
}

/** Of a tool that yields results as it goes, the model is given the last. */
async function lastOf(result: unknown): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(result))) return result
  let last: unknown
  for await (const one of result as AsyncIterable<unknown>) last = one
  return last
}
