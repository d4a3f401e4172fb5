import { LIVE } from '../../../store/imported.js'
import type { AskStatus, ConsultationType, Prisma } from '../../../store/models.js'
import { idOfName } from '../../identity/directory.js'
import { visibleAsks } from '../../identity/visibility.js'
import type { Maybe } from '../../input/checks.js'
import { runIdOf } from '../../input/run-id.js'
import { cleanText } from '../../input/text.js'
import type { Call } from '../../operations/call.js'

export interface AskFilter {
  status?: Maybe<readonly AskStatus[]>
  from?: Maybe<string>
  to?: Maybe<string>
  needsPerson?: Maybe<boolean>
  needsApproval?: Maybe<boolean>
  kind?: Maybe<'QUESTION' | 'CONSULTATION'>
  type?: Maybe<ConsultationType>
  run?: Maybe<string>
  threadId?: Maybe<string>
  causedBy?: Maybe<string>
  broadcastId?: Maybe<string>
}

export async function asksWhere(call: Call, filter: Maybe<AskFilter>): Promise<Prisma.AskWhereInput> {
  const { status, from, to, needsPerson, kind, type, run, threadId, causedBy, broadcastId } = filter ?? {}
  const id = (given: Maybe<string>): string | undefined => (given == null ? undefined : cleanText(given))
  const own: Prisma.AskWhereInput = {
    status: status ? { in: [...new Set(status)] } : undefined,
    fromId: await idOfName(call, from),
    toId: await idOfName(call, to),
    messageId: kind == null ? undefined : kind === 'QUESTION' ? { not: null } : null,
    consultation:
      type == null && broadcastId == null ? undefined : { type: type ?? undefined, broadcastId: id(broadcastId) },
    runId: run == null ? undefined : runIdOf(call.caller.workspaceId, run),
    threadId: id(threadId),
    causedById: id(causedBy),
    needsApproval: filter?.needsApproval ?? undefined,
  }
  // Whatever only a person can answer is escalated from the start.
  const escalated = { status: 'ESCALATED', ...LIVE } as const
  const attention: Prisma.AskWhereInput = needsPerson == null ? {} : needsPerson ? escalated : { NOT: escalated }
  return { AND: [visibleAsks(call.caller), own, attention] }
}
