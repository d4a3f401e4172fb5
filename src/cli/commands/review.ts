import type { Command } from 'commander'
import { found } from '../../client/base/errors.js'
import { newKey } from '../../client/base/keys.js'
import { GiveVerdictDocument, ReadReviewDocument } from '../../client/generated/operations.js'
import { examples } from '../session/flags.js'
import { textFrom } from '../session/input.js'
import { act, type Session } from '../session/session.js'
import { Exit, EXIT, usage } from '../terminal/exit.js'
import type { Io } from '../terminal/io.js'
import { oneLine } from '../terminal/text.js'

interface Flags {
  accept?: boolean
  sendBack?: string
  result?: string
}

export function addReview(program: Command, io: Io): void {
  const command = program
    .command('review')
    .description('read a result that is in review, accept it, or send it back')
    .argument('[thread]', "the thread in review, or a reviewer's own task (default: PARLEY_THREAD_ID)")
    .option('--accept', 'accept the result')
    .option('--send-back <text>', 'send it back, and say what to change (- for standard input)')
    .option('--result <id>', 'the result that you have read, once the task has had more than one')
    .addHelpText(
      'after',
      examples('parley review thr_…', 'parley review thr_… --accept', 'npm test 2>&1 | parley review --send-back -'),
    )
  act(command, io, async (session, { accept, sendBack, result }: Flags, given: string | undefined) => {
    if (accept && sendBack !== undefined) throw usage('Give --accept or --send-back, not both.')
    const { threadId, attempt } = session.scope(given)
    if (threadId === undefined) throw usage('Name the thread, or run this inside "parley work".')
    if (!accept && sendBack === undefined) return show(session, threadId)
    const feedback = sendBack === undefined ? undefined : await textFrom(session, [sendBack], 'what to change')
    const resultId = result ?? (await onlyResultOf(session, threadId))
    const verdict = accept ? 'ACCEPT' : 'SEND_BACK'
    await session.request(GiveVerdictDocument, {
      input: { threadId, attempt, resultId, verdict, feedback, idempotencyKey: newKey() },
    })
    // Inside `parley work` the verdict has ended the task, and its token with it.
    if (io.env.PARLEY_THREAD_ID === threadId) return
    const thread = await session.parley.thread(threadId, session)
    session.done(thread, `The work is ${accept ? 'accepted' : 'sent back'}, and the thread is ${thread.state}.`)
  })
}

/** With one result there is no doubt about which was read. A reviewer's own task has none, and needs none. */
async function onlyResultOf(session: Session, id: string): Promise<string | null | undefined> {
  const { review } = found((await session.request(ReadReviewDocument, { id })).thread, 'thread', id)
  if (!review || review.round === 1) return review?.resultId
  throw usage(
    `This task has had ${review.round} results, so give --result. "parley review ${id}" shows the latest, and its id.`,
  )
}

async function show(session: Session, id: string): Promise<void> {
  const thread = found((await session.request(ReadReviewDocument, { id })).thread, 'thread', id)
  const { review } = thread
  if (!review)
    throw new Exit(EXIT.refused, `Nothing is in review in this thread. "parley show ${id}" says how it stands.`)
  session.print(thread, (out) => {
    out.fields({
      From: thread.child?.name,
      'Waits for': review.phase === 'LANDING' ? 'its landing' : (review.reviewer?.name ?? 'a person'),
      Because: review.why,
    })
    out.quote(thread.result ?? '')
    if (review.phase !== 'LANDING')
      out.line(oneLine(`Next: parley review ${id} --result ${review.resultId} --accept (or --send-back TEXT)`))
  })
}
