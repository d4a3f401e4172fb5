const MiB = 1024 * 1024

/** The server's limits, their defaults, and what each bounds. Every one has a flag and a variable. */
export const LIMITS = {
  maxContentBytes: [MiB, 'the text of a message, question, answer or result'],
  maxMetadataBytes: [64 * 1024, 'metadata or an input schema, as JSON'],
  maxMetadataDepth: [32, 'the nesting of any JSON value'],
  maxAttachmentBytes: [5 * MiB, 'one attachment'],
  maxRequestBytes: [8 * MiB, 'a request or socket frame'],
  defaultPageSize: [50, 'a page when no size is given'],
  maxPageSize: [500, 'a page'],
  maxPageBytes: [4 * MiB, 'the pages of one answer, which end early at this size'],
  maxReadBytes: [128 * MiB, 'the large answers under way on one node'],
  maxBatchSize: [500, 'a batch, broadcast, stage or other list'],
  maxBatchDeliveries: [2000, 'the inbox items that one batch of messages makes'],
  maxSubscriptions: [1000, 'the operations open on one socket'],
  maxWebhooks: [100, "a workspace's webhooks"],
  maxOperationsPerSecond: [5000, "one actor's operations on one node"],
  maxQueryDepth: [15, "a query's nesting"],
  maxQueryCost: [300_000, 'the objects that a query could return'],
  maxQueuedWrites: [10_000, "a workspace's writes waiting on one node"],
  maxQueuedBytes: [128 * MiB, 'the input that those writes hold'],
} as const satisfies Record<string, readonly [number, string]>

export type Limits = Record<keyof typeof LIMITS, number>
