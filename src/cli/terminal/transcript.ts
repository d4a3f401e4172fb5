// A thread's messages, with who did and decided what between them.
import type { Message } from '../../client/base/types.js'
import type { DecidedFragment, ThreadNotesQuery } from '../generated/operations.js'
import { clockTime, printMessage, tag } from './events.js'
import { styled, type Output } from './output.js'

export interface Transcript {
  messages: Message[]
  notes: NonNullable<ThreadNotesQuery['thread']>['notes']['nodes']
  approvals: DecidedFragment[]
}

/** "Approved by Olga", once it is decided. */
export function decisionText(
  ask: Pick<DecidedFragment, 'decision' | 'answeredBy'> | null | undefined,
): string | undefined {
  if (!ask?.decision) return undefined
  return `${ask.decision === 'APPROVED' ? 'Approved' : 'Rejected'} by ${ask.answeredBy?.name ?? 'a person'}`
}

export function printTranscript(out: Output, { messages, notes, approvals }: Transcript): void {
  const decisions = new Map(approvals.map(({ id, decision }) => [id, decision]))
  const line = (at: string, ...cells: Parameters<Output['row']>[0]): void =>
    out.row([styled('dim', '-'), styled('dim', clockTime(at)), ...cells], [3], { cut: false })
  // The decision on a question is its ANSWER, and one on a consultation is in no message.
  const asides = [
    ...notes.map(({ afterMessage, at, text }) => ({ afterMessage, at, print: () => line(at, text) })),
    ...approvals
      .filter(({ __typename }) => __typename === 'Consultation')
      .map(({ id, from, answeredBy, decision, question, answer, resolvedAt }) => ({
        afterMessage: messages.findLast(({ createdAt }) => createdAt <= resolvedAt!)?.sequence,
        at: resolvedAt!,
        print(): void {
          line(resolvedAt!, styled('bold', `${answeredBy?.name} → ${from.name}`), tag(decision!), styled('dim', id))
          out.quote(answer ? `${question}\n${answer}` : question)
        },
      })),
  ].sort((a, b) => a.at.localeCompare(b.at))
  for (const message of messages) {
    printMessage(out, message, message.type === 'ANSWER' ? decisions.get(message.ask?.id ?? '') : undefined)
    for (const aside of asides) if (aside.afterMessage === message.sequence) aside.print()
  }
}
