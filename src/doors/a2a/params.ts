// The methods' parameters. The SDK's decoders would turn a wrong type into text, and skip what is not base64.
import { z } from 'zod'
import { isRecord } from '../../base/json.js'
import { jsonObject } from '../shape.js'

/** As ProtoJSON has it: a field may also be named in snake case, and null is the same as absent. */
function fields<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const camel = (key: string): string => key.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase())
  const tidy = (value: Record<string, unknown>): object =>
    Object.fromEntries(
      Object.entries(value).flatMap(([key, item]) => (item === null && key !== 'data' ? [] : [[camel(key), item]])),
    )
  return z.preprocess((value) => (isRecord(value) ? tidy(value) : value), z.object(shape))
}

/** An empty string is the same as absent too. */
const text = z
  .string()
  .optional()
  .transform((value) => value || undefined)
const id = z.string().min(1, 'is missing')

function whole(min: number, max: number): z.ZodType<number | undefined> {
  const problem = `must be a whole number from ${min} to ${max}`
  const number = z.int(problem).min(min, problem).max(max, problem).optional()
  return z.preprocess((value) => (typeof value === 'string' ? Number(value) : value), number).optional()
}

const historyLength = whole(0, 2 ** 31 - 1)

const Part = fields({
  text: z.string().optional(),
  raw: z.string().optional(),
  url: z.string().optional(),
  data: z.unknown().optional(),
  filename: text,
  mediaType: text,
  metadata: jsonObject.optional(),
})
  // Beside other content, a null `data` is only a field left out.
  .transform((part) =>
    part.data === null && (part.text ?? part.raw ?? part.url) !== undefined ? { ...part, data: undefined } : part,
  )
  .refine(
    ({ text, raw, url, data }) => [text, raw, url, data].filter((content) => content !== undefined).length === 1,
    'must have exactly one of text, raw, url and data',
  )

const Message = fields({
  messageId: id,
  contextId: text,
  taskId: text,
  role: z.literal(['ROLE_USER', 1], 'must be ROLE_USER'),
  parts: z.array(Part).min(1, 'must have at least one part'),
  metadata: jsonObject.optional(),
  extensions: z.array(z.string()).optional(),
  referenceTaskIds: z.array(z.string()).optional(),
})

export const SendParams = fields({
  message: Message,
  configuration: fields({
    historyLength,
    returnImmediately: z.boolean().optional(),
    taskPushNotificationConfig: jsonObject.optional(),
  }).optional(),
  metadata: jsonObject.optional(),
})

/** The keys of a message's metadata that stand for what A2A has no field for. */
export const Directions = z.object({
  skillId: z.string().nullish(),
  outerThreadId: z.string().nullish(),
  askId: z.string().nullish(),
  decision: z.enum(['APPROVED', 'REJECTED']).nullish(),
})

export const TaskParams = fields({ id, historyLength })

export const ListParams = fields({
  contextId: text,
  status: z.union([z.string(), z.number()], 'must be a task state').optional(),
  pageSize: whole(1, 100),
  pageToken: text,
  historyLength,
  statusTimestampAfter: z.iso
    .datetime({ offset: true, error: 'must be a time such as 2030-01-01T09:30:00Z' })
    .optional(),
  includeArtifacts: z.boolean().optional(),
})

export type SentMessage = z.output<typeof Message>
export type SentPart = z.output<typeof Part>
export type Sending = z.output<typeof SendParams>
