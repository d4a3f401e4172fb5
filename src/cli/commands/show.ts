import { writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Command } from 'commander'
import { found } from '../../client/base/errors.js'
import type { Ask } from '../../client/base/types.js'
import { allPages, isOpen, readAsk } from '../../client/connection/reading.js'
import { ReadTranscriptDocument } from '../../client/generated/operations.js'
import { placeInQueue } from '../../client/reports/queue.js'
import { textOf } from '../../protocol/text.js'
import {
  AskOriginDocument,
  StageApprovalDocument,
  ThreadDecisionsDocument,
  ThreadDetailsDocument,
  ThreadNotesDocument,
} from '../generated/operations.js'
import { showRun } from '../runs/report.js'
import { examples } from '../session/flags.js'
import { hintsFor, pauseLines, type Hints } from '../session/hints.js'
import { kindOf } from '../session/input.js'
import { noteMore, paged, type PageFlags } from '../session/lists.js'
import { printTasks, readStage } from '../session/outcomes.js'
import { act, type Session } from '../session/session.js'
import { describeAttempt, tag, threadTag } from '../terminal/events.js'
import { Exit, EXIT, usage } from '../terminal/exit.js'
import type { Io } from '../terminal/io.js'
import { styled, type Output } from '../terminal/output.js'
import { budgetText, putOffText, usageText } from '../terminal/spending.js'
import { duration, oneLine, relative } from '../terminal/text.js'
import { decisionText, printTranscript } from '../terminal/transcript.js'
import { markShown } from './guidance.js'

interface Origin {
  sourceId?: string | null
  importedAt?: string | null
}

export function addShow(program: Command, io: Io): void {
  const show = program
    .command('show')
    .description("print a run's report, a thread with its latest messages, a stage with its tasks, or an ask")
    .argument('[id]', "the thread, ask or stage, or a run's key (default: PARLEY_THREAD_ID)")
    .addHelpText(
      'after',
      examples('parley show feature-x7k2', 'parley show thr_…', 'parley show thr_… --json | jq -r .result'),
    )
  act(paged(show), io, async (session, { limit }: PageFlags, given: string | undefined) => {
    const id = session.scope(given).threadId
    if (id === undefined)
      throw usage(
        'Give the id of a thread, ask or stage, or the key of a run, as "parley threads", "parley why" and "parley runs" list them.',
      )
    if (!/^(thr|ask|stg)_/.test(id)) return showRun(session, id, limit)
    const kind = kindOf(id)
    if (kind === 'thread') await showThread(session, id, limit)
    else if (kind === 'stage') await showStage(session, id, limit)
    else await showAsk(session, id)
  })

  const download = program
    .command('download')
    .description("fetch a message's attachment")
    .argument('<id>', 'the attachment\'s id, as "parley show" gives it')
    .option('-o, --output <file>', 'a new file to save it in (default: standard output)')
    .addHelpText('after', examples('parley download att_… | git apply', 'parley download att_… -o screenshot.png'))
  act(download, io, async (session, { output }: { output?: string }, id: string) => {
    const bytes = Buffer.from(await session.parley.connection.download({ url: id }, session))
    if (output !== undefined) {
      try {
        writeFileSync(resolve(io.cwd, output), bytes, { flag: 'wx' })
      } catch (error) {
        const { code } = error as NodeJS.ErrnoException
        throw new Exit(
          EXIT.refused,
          `Cannot save ${JSON.stringify(output)} (${code === 'EEXIST' ? 'it exists already' : code}).`,
        )
      }
      return session.done({ id, size: bytes.length, file: output }, `Saved ${bytes.length} bytes in ${output}.`)
    }
    if (session.json) return session.out.json({ id, size: bytes.length, base64: bytes.toString('base64') })
    // A file is of no use unless it is exact, so only a terminal gets it cleaned.
    if (!io.stdout.isTTY) return void io.stdout.write(bytes)
    const text = textOf(bytes)
    if (text === undefined) throw usage('The attachment is not text, so save it with --output.')
    session.out.text(text)
  })
}

async function showThread(session: Session, id: string, limit: number): Promise<void> {
  const details = found((await session.request(ThreadDetailsDocument, { id })).thread, 'thread', id)
  // A message's cursor is its sequence.
  const start = details.messageCount > limit ? String(details.messageCount - limit) : undefined
  const messages = await allPages(
    async (after = start) =>
      found((await session.request(ReadTranscriptDocument, { id, after })).thread, 'thread', id).messages,
  )
  const fromMessage = messages[0]?.sequence
  const notes = await allPages(
    async (after) =>
      found((await session.request(ThreadNotesDocument, { id, fromMessage, after })).thread, 'thread', id).notes,
  )
  const approvals = await allPages(
    async (after) => (await session.request(ThreadDecisionsDocument, { id, after })).asks,
  )
  const thread = await session.parley.thread(id, { signal: session.signal })
  const hints = await hintsFor(session)
  session.print(
    { ...thread, ...details, child: thread.child, run: { ...thread.run, ...details.run }, messages, notes, approvals },
    (out) => {
      const active = thread.status === 'ACTIVE'
      out.line(styled('bold', oneLine(thread.title)))
      const [spent, spentInAll] = [usageText(details.usage), usageText(details.totalUsage)]
      out.fields({
        Thread: id,
        Status: threadTag({ ...thread, ...details }),
        Queue: putOffText(details) ?? placeInQueue(details),
        Progress: active && thread.progress != null && `${thread.progress}%`,
        Parent: thread.child && thread.parent.name,
        Child: thread.child?.name,
        Among:
          (!thread.child || details.participants.length > 2) && details.participants.map(({ name }) => name).join(', '),
        'Waits on': thread.waitingOn?.name,
        Attempt: thread.attempt > 1 && String(thread.attempt),
        Reviewers: details.reviewers.map(({ name }) => name).join(', '),
        Capability: thread.capability,
        Arguments: thread.arguments != null && JSON.stringify(thread.arguments),
        Files: thread.files.join(', '),
        Topics: thread.topics.join(', '),
        'Part of': details.outerThread?.id,
        Run: thread.run.key,
        Started: relative(details.createdAt),
        ...originOf(details, active),
        Deadline: active && details.deadlineAt && relative(details.deadlineAt),
        Took: details.durationSeconds != null && duration(details.durationSeconds * 1000),
        Spent: spent,
        'With sub-tasks': spentInAll !== spent && spentInAll,
        Budget: budgetText(details, details.totalUsage),
        'Run budget': budgetText(details.run, details.run.usage),
        Steps: details.stepCount > 0 && `parley logs ${id}`,
      })
      if (details.attempts.length > 0) out.line()
      for (const attempt of details.attempts) out.line(describeAttempt(attempt))
      out.line()
      printTranscript(out, { messages, notes, approvals })
      const ending = thread.error ?? thread.result
      if (ending && ending !== messages.at(-1)?.content) {
        out.line(tag(thread.status))
        out.quote(ending)
      }
      for (const line of pauseLines(details, hints)) out.line(styled('yellow', oneLine(line)))
      for (const ask of details.openQuestions) out.line(styled('yellow', oneLine(`Open: ${hints.next(ask)}`)))
    },
  )
  if (start) noteMore(session, `the latest ${messages.length} messages`)
  await markShown(session, id, messages)
}

async function showStage(session: Session, id: string, limit: number): Promise<void> {
  const { stage, threads: read } = await readStage(session, id, limit)
  const threads = read.slice(0, limit)
  const { approval } = found((await session.request(StageApprovalDocument, { id })).stage, 'stage', id)
  session.print({ ...stage, approval, threads }, (out) => {
    out.line(styled('bold', oneLine(stage.name)))
    out.fields({
      Stage: id,
      Status: tag(stage.status),
      Tasks: `${stage.completedCount} of ${stage.taskCount} completed, ${stage.quorum} needed`,
      Approval: decisionText(approval),
      Reason: stage.reason,
      Run: stage.run.key,
    })
    out.line()
    printTasks(out, threads)
  })
  if (read.length > limit) noteMore(session, `the first ${limit} tasks`)
}

async function showAsk(session: Session, id: string): Promise<void> {
  const ask = await readAsk(session.parley.connection, id, session.signal)
  const origin = found((await session.request(AskOriginDocument, { id })).ask, 'ask', id)
  const hints = await hintsFor(session)
  session.print({ ...ask, ...origin }, (out, whole) => printAsk(out, whole, hints))
}

function originOf({ sourceId, importedAt }: Origin, unfinished: boolean): Record<string, string | null | undefined> {
  const why = unfinished ? '. Nobody has been told of it, and no timer runs.' : ''
  return { 'Source id': sourceId, Imported: importedAt && relative(importedAt) + why }
}

function printAsk(out: Output, ask: Ask & Origin, hints: Hints): void {
  out.fields({
    [ask.needsApproval ? 'Approval' : ask.__typename]: ask.id,
    Status: tag(ask.decision ?? ask.status),
    From: ask.from.name,
    To: ask.to?.name ?? 'people',
    'Decided by': ask.decision && ask.answeredBy?.name,
    Priority: tag(ask.priority),
    Thread: ask.thread?.id,
    Choices: ask.choices.join(' | '),
    Default: ask.defaultAnswer,
    ...originOf(ask, isOpen(ask)),
    Expires: isOpen(ask) && !ask.importedAt && relative(ask.expiresAt),
    Confidence: ask.confidence != null && String(ask.confidence),
    Sources: ask.sources.join(', '),
  })
  const parts = { Question: ask.question, Context: ask.context, [`Answer from ${ask.answeredBy?.name}`]: ask.answer }
  for (const [heading, text] of Object.entries(parts)) {
    if (!text) continue
    out.line('\n', styled('bold', oneLine(heading)))
    out.quote(text)
  }
  if (isOpen(ask)) out.line('\n', styled('yellow', oneLine(`Open: ${hints.next(ask)}`)))
}
