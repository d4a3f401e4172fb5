import type * as Generated from './generated/sqlite/client.js'

export * from './generated/sqlite/enums.js'
export type { Prisma } from './generated/sqlite/client.js'
export { getDatamodel, type default as PothosTypes } from './generated/pothos.js'

// Read-only, because a change has to go through the writer's Rows.update to be stored.
export type Workspace = Readonly<Generated.Workspace>
export type Actor = Readonly<Generated.Actor>
export type Worker = Readonly<Generated.Worker>
export type Token = Readonly<Generated.Token>
export type Account = Readonly<Generated.Account>
export type Capability = Readonly<Generated.Capability>
export type Run = Readonly<Generated.Run>
export type Thread = Readonly<Generated.Thread>
export type Attempt = Readonly<Generated.Attempt>
export type Participant = Readonly<Generated.Participant>
export type Message = Readonly<Generated.Message>
export type Attachment = Readonly<Generated.Attachment>
export type AttachmentBody = Readonly<Generated.AttachmentBody>
export type Note = Readonly<Generated.Note>
export type Step = Readonly<Generated.Step>
export type UsageEntry = Readonly<Generated.UsageEntry>
export type Ask = Readonly<Generated.Ask>
export type Consultation = Readonly<Generated.Consultation>
export type Stage = Readonly<Generated.Stage>
export type Workflow = Readonly<Generated.Workflow>
export type Event = Readonly<Generated.Event>
export type InboxItem = Readonly<Generated.InboxItem>
export type Job = Readonly<Generated.Job>
export type Receipt = Readonly<Generated.Receipt>
export type Webhook = Readonly<Generated.Webhook>

export type Table = Generated.Prisma.ModelName

/** A Prisma client for reading. Writes go through the writer. */
export type Reader = Generated.Prisma.TransactionClient
