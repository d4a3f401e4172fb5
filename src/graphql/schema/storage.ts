import { settingsOf } from '../../core/identity/settings.js'
import type { Hold, HoldReason as Reason } from '../../features/retention/holds.js'
import type { Report } from '../../features/retention/pass.js'
import { levelOf, type QuotaLevel as Level } from '../../features/retention/quota.js'
import { lastReportOf } from '../../features/retention/retention.js'
import { largestThreads, readStorage, runRetention } from '../../features/retention/storage.js'
import type * as Model from '../../store/models.js'
import { builder, describedEnum, mutation } from './builder.js'
import { Thread } from './refs.js'

const QuotaLevel = describedEnum<Level>('QuotaLevel', 'How a workspace stands to its quota.', {
  OK: 'Under 80% of it, or it has none.',
  NEAR: 'At 80% or more.',
  FULL: 'New work is refused as STORAGE_FULL. Work under way can still end.',
})

const HoldReason = describedEnum<Reason>('HoldReason', 'Why retention leaves something that is old enough.', {
  UNACKNOWLEDGED: 'Somebody has an unacknowledged inbox item about it.',
  ACTIVE_WORK: 'It belongs with work that is active, or that ended more recently.',
  WEBHOOK: 'A webhook has its events, or earlier ones, still to send.',
  AUDIT_LOG: 'The audit logs have its events, or earlier ones, still to write.',
})

const RetentionHold = builder.objectRef<Hold>('RetentionHold').implement({
  description: 'What one cause keeps from being pruned.',
  fields: (t) => ({
    reason: t.expose('reason', { description: 'The kind of cause.', type: HoldReason }),
    explanation: t.exposeString('explanation', { description: 'Who or what it is, and what would release it.' }),
    threads: t.exposeInt('threads', { description: 'How many threads it keeps.' }),
    consultations: t.exposeInt('consultations', { description: 'How many consultations.' }),
    bytes: t.exposeFloat('bytes', { description: 'What they count for.' }),
    exampleId: t.exposeID('exampleId', {
      description: 'A thread, stage or consultation at which to start looking.',
      nullable: true,
    }),
  }),
})

const RetentionReport = builder.objectRef<Report>('RetentionReport').implement({
  description: 'What one pass of retention pruned, or in a dry run would prune.',
  fields: (t) => ({
    startedAt: t.field({ description: 'When.', type: 'DateTime', resolve: ({ startedAt }) => new Date(startedAt) }),
    dryRun: t.exposeBoolean('dryRun', { description: 'Whether it only looked.' }),
    finished: t.exposeBoolean('finished', { description: 'False if it failed, was stopped or is still going.' }),
    error: t.exposeString('error', { description: 'Why it failed, and what to do.', nullable: true }),
    threads: t.exposeInt('threads', { description: 'How many threads.' }),
    consultations: t.exposeInt('consultations', { description: 'How many consultations.' }),
    stages: t.exposeInt('stages', { description: 'How many stages.' }),
    events: t.exposeInt('events', { description: 'By how many events the start of the log moved.' }),
    idempotencyKeys: t.exposeInt('idempotencyKeys', { description: 'How many idempotency keys.' }),
    bytes: t.exposeFloat('bytes', { description: 'How much that gave back to the quota.' }),
    archives: t.exposeStringList('archives', { description: "The files written, inside the server's archive folder." }),
    holds: t.field({
      description: 'What it left although it is old enough: the 20 largest causes.',
      type: [RetentionHold],
      resolve: ({ holds }) => holds,
    }),
  }),
})

const Storage = builder.objectRef<Model.Workspace>('Storage').implement({
  description: "What a workspace's history takes, and what is done about it.",
  fields: (t) => ({
    usedBytes: t.exposeFloat('storedBytes', {
      description: 'Its text and attachments, plus 500 bytes a record. It is the same on either database.',
    }),
    quotaBytes: t.float({
      description: 'The setting. 0 is no limit.',
      resolve: (workspace) => settingsOf(workspace).quotaBytes,
    }),
    level: t.field({
      description: 'How near the quota it is.',
      type: QuotaLevel,
      resolve: (workspace) => levelOf(workspace.storedBytes, settingsOf(workspace).quotaBytes),
    }),
    largestThreads: t.field({
      description: 'The closed threads whose deletion would free the most.',
      type: [Thread],
      args: { first: t.arg.int({ description: 'How many: 10 unless told, and 500 at most.' }) },
      resolve: (_workspace, { first }, { view }) => largestThreads(view, first),
    }),
    retentionSeconds: t.float({
      description: 'The setting. 0 is off.',
      resolve: (workspace) => settingsOf(workspace).retentionSeconds,
    }),
    nextRetentionAt: t.expose('retentionDueAt', {
      description: 'When retention is next due. Null while it is off.',
      type: 'DateTime',
      nullable: true,
    }),
    lastRetention: t.field({
      description: 'Its last pass with the present setting.',
      type: RetentionReport,
      nullable: true,
      resolve: lastReportOf,
    }),
  }),
})

builder.prismaObjectField(Thread, 'storedBytes', (t) =>
  t.exposeFloat('storedBytes', { description: "What deleting it would give back to the workspace's quota." }),
)

builder.queryField('storage', (t) =>
  t.field({
    description: "The workspace's use of storage, its quota and its retention. For people.",
    type: Storage,
    resolve: (_root, _, { view }) => readStorage(view),
  }),
)

mutation(
  'runRetention',
  'Archives and prunes now. For admins. After 20 s it reports how far it has come, and goes on unless it is a dry run.',
  {
    input: (t) => ({
      dryRun: t.boolean({ description: 'Only report what would be pruned, and what is held back.' }),
      retentionSeconds: t.float({ description: "For a dry run: a time to try in place of the workspace's setting." }),
    }),
    run: runRetention,
    payload: (t) => ({
      report: t.field({ description: 'How it went.', type: RetentionReport, resolve: (report) => report }),
    }),
  },
)
