export {
  Actions,
  type AskingOptions,
  type ConsultOptions,
  type DelegateOptions,
  type StageOptions,
} from './actions/actions.js'
export { Connection, type ConnectionOptions, type Document } from './connection/connection.js'
export { Delegation, type ParentHandlers } from './actions/delegation.js'
export {
  FinalError,
  NotApprovedError,
  ParleyError,
  RetryLater,
  StageFailedError,
  StoppedError,
  ThreadFailedError,
  type ErrorCode,
} from './base/errors.js'
export type { StepReport } from './actions/steps.js'
export type { UsageReport } from './actions/usage.js'
export { Consulting } from './host/consulting.js'
export { Host } from './host/host.js'
export type { Factory, Handler, HostLog, HostOptions, Instance, Opening } from './host/options.js'
export { Turn } from './host/turn.js'
export { newKey } from './base/keys.js'
export * from './models/index.js'
export { Parley } from './parley.js'
export type { ExportFormat, ExportOptions } from './connection/export.js'
export type * from '../protocol/records.js'
export type { ImportOptions, ImportProblem, ImportReport, ImportSource } from '../import/import.js'
export { StageHandle, type StageResult } from './actions/stage-handle.js'
export type * from './base/types.js'
export {
  Work,
  type CompleteOptions,
  type FailOptions,
  type MessageOptions,
  type QuestionOptions,
} from './actions/work.js'
export { WorkflowRun, type WorkflowOptions } from './workflow-run.js'
