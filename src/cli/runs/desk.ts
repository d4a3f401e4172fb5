// Puts what a run needs to whoever waits for it, and takes back what somebody else has settled.
import { Actions } from '../../client/actions/actions.js'
import { ignoring } from '../../client/base/errors.js'
import { newKey } from '../../client/base/keys.js'
import type { Ask } from '../../client/base/types.js'
import { Connection } from '../../client/connection/connection.js'
import { GiveVerdictDocument } from '../../client/generated/operations.js'
import * as api from '../generated/operations.js'
import type { Hints } from '../session/hints.js'
import type { Session } from '../session/session.js'
import { EXIT, Exit } from '../terminal/exit.js'
import { Prompter } from '../terminal/prompter.js'
import { oneLine } from '../terminal/text.js'
import { reviewHint, type Needs } from './reading.js'

const SETTLED = ignoring('CONFLICT', 'THREAD_CLOSED')

export class Desk {
  readonly prompter: Prompter
  /** For what has been put to the person here, and needs no second confirmation. */
  readonly connection: Connection
  private readonly open = new Map<string, AbortController>()

  /** `fail` is told when the wait cannot go on. */
  constructor(
    private readonly session: Session,
    { input, hints }: { input: boolean; hints: Hints },
    private readonly fail: (error: unknown) => void,
  ) {
    const { io, credentials, parley } = session
    const terminal = input && credentials.found && io.stdin.isTTY ? io.terminal() : undefined
    this.prompter = new Prompter(io, session.err, { input, terminal, hints })
    // A decision that was read and typed at the controlling terminal is its own confirmation.
    const { url, token } = credentials
    this.connection =
      terminal && io.stderr.isTTY ? new Connection({ url, token, beside: parley.connection }) : parley.connection
  }

  /** Whether a question is on the screen. */
  get busy(): boolean {
    return this.prompter.busy
  }

  /** Each need is put once. */
  update({ asks, reviews }: Pick<Needs, 'asks' | 'reviews'>): void {
    const wanted = new Map<string, (signal: AbortSignal) => Promise<void>>()
    for (const ask of asks) wanted.set(ask.id, (signal) => this.answer(ask, signal))
    for (const task of reviews) wanted.set(JSON.stringify([task.id, task.review]), (signal) => this.judge(task, signal))
    for (const [id, putting] of this.open) if (!wanted.has(id) && this.open.delete(id)) putting.abort()
    for (const [id, put] of wanted) {
      if (this.open.has(id)) continue
      const putting = new AbortController()
      this.open.set(id, putting)
      put(putting.signal).catch((error: unknown) => putting.signal.aborted || this.fail(error))
    }
  }

  close(): void {
    this.update({ asks: [], reviews: [] })
    this.prompter.close()
  }

  async answer(ask: Ask, signal: AbortSignal | undefined): Promise<void> {
    const reply = await this.prompter.ask(ask, signal)
    if (reply !== undefined) await new Actions(this.connection, { signal }).answer(ask, reply).catch(SETTLED)
  }

  private async judge({ id, title, child, review }: api.ActiveTaskFragment, signal: AbortSignal): Promise<void> {
    const { thread } = await this.session.request(api.ResultInReviewDocument, { id })
    const resultId = thread?.review?.resultId
    if (!resultId || resultId !== review?.resultId) return
    const shown = [`The task: ${title} (${id})`, review.why, thread.result].filter(Boolean).join('\n\n')
    const feedback = await this.prompter.review(child?.name ?? 'The child', shown, signal)
    if (feedback === undefined)
      throw new Exit(EXIT.needed, oneLine(`The run goes on, but "${title}" awaits a review. ${reviewHint(id)}`))
    const verdict = feedback ? 'SEND_BACK' : 'ACCEPT'
    const input = { threadId: id, resultId, verdict, feedback, idempotencyKey: newKey() } as const
    await this.connection.request(GiveVerdictDocument, { input }, { signal }).catch(SETTLED)
  }
}
