import type { Actions } from '../actions/actions.js'
import type { ParentHandlers } from '../actions/delegation.js'
import { NotApprovedError, ParleyError } from '../base/errors.js'
import { Turn } from '../host/turn.js'
import type { Abortable } from '../base/types.js'
import { Work } from '../actions/work.js'
import { Children } from './children.js'
import {
  jsonSchemaOf,
  parseInput,
  TOOLS,
  type ObjectSchema,
  type ToolInput,
  type ToolName,
} from '../../protocol/tools/definitions.js'
import { checkBudget } from '../../protocol/tools/framing.js'
import { agentsResult, askResult, questionsResult, taskResult } from './results.js'
import { DONE, noSuchTool, refusalVerdict } from '../../protocol/tools/verdicts.js'

/** With `onQuestion`, that handler answers the children, and the model is not asked. */
export interface ModelToolsOptions<Self> extends ParentHandlers<Self> {
  /** Offers no tools but these. `report_usage` is offered only if it is among them. */
  only?: ToolName[]
  /** The longest that a result may be: 20,000. A longer text loses its middle. */
  maxResultCharacters?: number
}

export interface JsonSchemaTool {
  name: ToolName
  description: string
  parameters: ObjectSchema
}

/** What the Vercel AI SDK takes as a tool. Its schema is a Standard Schema, so nothing of `ai` is imported. */
export interface AiSdkTool {
  description: string
  inputSchema: {
    '~standard': {
      version: 1
      vendor: string
      validate(value: unknown): { value: unknown }
      jsonSchema: { input(): ObjectSchema; output(): ObjectSchema }
    }
  }
  execute(input: unknown, options?: { abortSignal?: AbortSignal }): Promise<string>
}

type Runners = { [Name in ToolName]: (input: ToolInput<Name>, signal: AbortSignal | undefined) => Promise<string> }

const NAMES = Object.keys(TOOLS) as ToolName[]
const FOR_A_TASK: ToolName[] = ['ask_parent', 'send_status', 'report_usage', 'complete', 'fail']
/** The program that calls a model knows its usage, and the model does not. */
const USUAL = NAMES.filter((name) => name !== 'report_usage')

/** The tools with which a model acts as `me`: a client, or the turn or work in hand. */
export class ModelTools<Self extends Actions = Actions> {
  readonly names: ToolName[]
  private readonly room: number
  private readonly children: Children<Self>

  constructor(
    private readonly me: Self,
    { only, maxResultCharacters = 20_000, ...handlers }: ModelToolsOptions<Self> = {},
  ) {
    const unknown = only?.find((name) => !NAMES.includes(name))
    if (unknown !== undefined) throw new RangeError(noSuchTool(unknown, NAMES))
    const hasTask = me instanceof Turn ? me.thread.child != null : me instanceof Work
    const notFor = me instanceof Turn && me.thread.reviewOfId ? 'complete' : 'review'
    this.names = NAMES.filter(
      (name) => name !== notFor && (only ?? USUAL).includes(name) && (hasTask || !FOR_A_TASK.includes(name)),
    )
    this.room = checkBudget('maxResultCharacters', maxResultCharacters)
    this.children = new Children(me, handlers)
  }

  /** For any model API. Give the calls that come back to `call`. */
  get jsonSchema(): JsonSchemaTool[] {
    return this.names.map((name) => ({
      name,
      description: TOOLS[name].description,
      parameters: jsonSchemaOf(TOOLS[name].input),
    }))
  }

  /** The `tools` of the Vercel AI SDK's `generateText` and `streamText`. */
  get aiSdk(): Record<string, AiSdkTool> {
    const tools = this.jsonSchema.map(({ name, description, parameters }): [string, AiSdkTool] => {
      const jsonSchema = { input: () => parameters, output: () => parameters }
      return [
        name,
        {
          description,
          // Everything passes here, so that `call` can tell the model what is wrong.
          inputSchema: { '~standard': { version: 1, vendor: 'parley', validate: (value) => ({ value }), jsonSchema } },
          execute: (input, options) => this.call(name, input, { signal: options?.abortSignal }),
        },
      ]
    })
    return Object.fromEntries(tools)
  }

  /**
   * Runs a call, whose input is an object or JSON text, and resolves to the text for the model. A refusal is such a
   * text too. It rejects only when the work has been stopped.
   */
  async call(name: string, input: unknown, { signal }: Abortable = {}): Promise<string> {
    const tool = this.names.find((offered) => offered === name)
    this.active(tool && `Calling ${tool}`)
    try {
      if (!tool) throw new ParleyError('INVALID_INPUT', noSuchTool(name, this.names))
      return await this.run[tool](parseInput<(typeof TOOLS)[ToolName]['input']>(TOOLS[tool], input) as never, signal)
    } catch (error) {
      if (error instanceof ParleyError && error.code !== 'STOPPED') return refusalVerdict(error)
      throw error
    } finally {
      // A wait can outlast the note from its beginning.
      if (tool !== 'send_status') this.active()
    }
  }

  private readonly run: Runners = {
    ask_parent: async ({ question, ...options }, signal) =>
      askResult(await this.work.ask(question, { ...options, signal }), this.room),
    send_status: async ({ status, progress }, signal) => {
      await this.work.status(status, { progress, signal })
      return DONE.send_status
    },
    report_usage: async (amounts) => {
      await this.work.usage(amounts)
      return DONE.report_usage
    },
    complete: async ({ result, uncertainty }, signal) => {
      await this.work.complete(result, { uncertainty, signal })
      return DONE.complete
    },
    review: async ({ verdict, feedback }, signal) => {
      await (verdict === 'ACCEPT'
        ? this.work.accept(feedback, { signal })
        : this.work.sendBack(feedback ?? '', { signal }))
      return DONE.review
    },
    fail: async ({ error, final }, signal) => {
      await this.work.fail(error, { signal, final })
      return DONE.fail
    },
    delegate: async ({ task, ...options }, signal) =>
      this.waitForTask((await this.me.delegate({ ...options, content: task, signal })).id, signal),
    answer: async ({ askId, ...reply }, signal) => {
      const ask = await this.me.answer(askId, reply, { signal })
      const threadId = ask.__typename === 'Question' ? ask.thread?.id : undefined
      if (!threadId || !this.children.unreported.has(threadId)) return 'SENT.'
      return this.waitForTask(threadId, signal, 'Your answer was sent.\n')
    },
    wait: async ({ id }, signal) =>
      id.startsWith('ask_')
        ? askResult(await this.me.waitForAsk(id, { signal }), this.room)
        : this.waitForTask(id, signal),
    consult: async ({ to, question, ...options }, signal) =>
      askResult(await this.me.consult(to ?? null, question, { ...options, signal }), this.room),
    escalate: async ({ conflict, ...options }, signal) =>
      askResult(await this.me.escalate(conflict, { ...options, signal }), this.room),
    request_approval: async ({ action, ...options }, signal) => {
      const ask = await this.me.requestApproval(action, { ...options, signal }).catch((error: unknown) => {
        if (error instanceof NotApprovedError) return error.ask
        throw error
      })
      return askResult(ask, this.room)
    },
    find_agents: async (filter, signal) => agentsResult(await this.me.findAgents({ ...filter, signal }), this.room),
  }

  /** Only the tools that need it are offered when there is none. */
  private get work(): Work {
    return this.me as Actions as Work
  }

  private active(note?: string): void {
    if (this.me instanceof Turn) this.me.active(note)
  }

  private async waitForTask(threadId: string, signal: AbortSignal | undefined, lead = ''): Promise<string> {
    if (threadId === this.me.scope.threadId)
      throw new ParleyError('INVALID_INPUT', 'That is your own thread. Give the id of a task that you delegated.')
    const outcome = await this.children.wait(threadId, signal)
    const room = this.room - lead.length
    return lead + (Array.isArray(outcome) ? questionsResult(threadId, outcome, room) : taskResult(outcome, room))
  }
}
