// Personaut conversations: unversioned or version 2 in a history, version 1 in a file of its own, or exported.
import { digestOf } from '../protocol/digest.js'
import type { ActorName, AttachmentRecord, Identity, MessageRecord } from '../protocol/records.js'
import { attempt, BadRecord, within, type Entry, type Place } from './entries.js'
import { Fields, isObject, metadataOf, missing, shown } from './fields.js'
import { isoOf } from './times.js'

const NEWEST_VERSION = 2
const USER = { name: 'User', kind: 'PERSON' } as const
const ASSISTANT = 'Assistant'
const OWN_KEYS = ['id', 'conversationId', 'title', 'timestamp', 'createdAt', 'lastUpdated', 'messageCount']

/** How each kind of image begins, in base64. */
const IMAGES = { iVBORw: 'png', '/9j/': 'jpeg', R0lGOD: 'gif', UklGR: 'webp' }

export function isConversation(value: Fields): boolean {
  const dated = value.has('timestamp') && value.has('id', 'conversationId')
  if (!value.has('messages')) return dated && value.has('title')
  return dated || value.object('metadata').has('id') || (value.has('title') && value.has('id', 'timestamp'))
}

export function* readConversation(conversation: Fields, place: Place): Generator<Entry, void> {
  const version = conversation.number('version') ?? 1
  if (version > NEWEST_VERSION)
    throw new BadRecord(`It is of version ${version}, and Parley reads Personaut's up to ${NEWEST_VERSION}.`)
  const about = conversation.object('metadata')
  const sourceId =
    conversation.label('id') ?? conversation.label('conversationId') ?? about.label('id') ?? missing('id')
  const started = conversation.time('timestamp') ?? about.time('createdAt') ?? missing('timestamp')
  const updated = conversation.time('lastUpdated') ?? about.time('lastUpdated')
  const items = conversation.list('messages') ?? missing('list of messages')
  const thread = { sourceId, createdAt: isoOf(started) }

  // A message without a time has that of the one before it. lastUpdated would change with the next message.
  const clock = { now: started }
  const entries = items.flatMap((item, i) => {
    const at = within(place, `.messages[${i}]`)
    return [...attempt(at, () => readMessage(Fields.of(item), at, thread, i, clock))]
  })
  const messages = entries.flatMap((one) => ('record' in one && one.record.record === 'message' ? [one.record] : []))
  const named = [...messages.map(({ from }) => from), ...about.texts('participatingAgents')]
  const [parent = USER, ...participants] = new Set(named)
  yield {
    ...place,
    record: {
      record: 'thread',
      ...thread,
      title: (conversation.text('title') ?? about.text('title'))?.trim() || (messages[0]?.content ?? ''),
      parent,
      participants,
      status: about.flag('archived') ? 'COMPLETED' : 'ACTIVE',
      updatedAt: updated === undefined ? undefined : isoOf(Math.max(updated, clock.now)),
      metadata: metadataOf({
        ...conversation.besides(...OWN_KEYS, 'version', 'exportedAt', 'metadata', 'messages'),
        ...about.besides(...OWN_KEYS),
      }),
    },
  }
  yield* entries
}

function* readMessage(
  message: Fields,
  place: Place,
  thread: Identity,
  index: number,
  clock: { now: number },
): Generator<Entry, void> {
  const about = message.object('metadata')
  const given = message.label('role') ?? missing('role')
  const role = message.word('role', ['user', 'model', 'assistant', 'error'])
  const images = message.list('images') ?? []
  const content = message.text('text') ?? message.text('content') ?? (images.length > 0 ? '' : missing('text'))
  clock.now = about.time('timestamp') ?? message.time('timestamp') ?? clock.now
  // Messages have no ids, and Personaut can rewrite the end of a conversation, so a place alone would hide new text.
  const identity = { sourceId: `${index + 1}-${digestOf(content.normalize())}`, createdAt: isoOf(clock.now) }
  const record: MessageRecord = {
    record: 'message',
    ...identity,
    thread,
    from: senderOf(message, about, role === 'user'),
    type: role === 'error' ? 'ERROR' : 'CHAT',
    content,
    metadata: metadataOf({
      ...message.besides('role', 'text', 'content', 'images', 'timestamp', 'metadata', 'personaName'),
      ...about.besides('timestamp'),
      sourceRole: role ? undefined : given,
    }),
  }
  yield { ...place, record }
  for (const [i, image] of images.entries()) {
    const at = within(place, `.images[${i}]`)
    yield* attempt(at, () => [
      { ...at, record: { record: 'attachment', thread, message: identity, index: i, ...imageOf(image, i) } },
    ])
  }
}

/** The role "user" also stands for another agent that writes into the conversation. */
function senderOf(message: Fields, about: Fields, asUser: boolean): ActorName {
  const agent = about.word('senderType', ['agent']) && about.label('senderId')
  return asUser ? (agent ?? USER) : (message.label('personaName') ?? agent ?? ASSISTANT)
}

function imageOf(image: unknown, index: number): Pick<AttachmentRecord, 'name' | 'contentType' | 'base64'> {
  const text = isObject(image) ? (image.data ?? image.base64) : image
  if (typeof text !== 'string') throw new BadRecord(`It is ${shown(image)}, where an image in base64 belongs.`)
  const [prefix = '', declared] = /^data:([\w.+-]+\/[\w.+-]+)?[^,]{0,100};base64,/i.exec(text) ?? []
  const base64 = text.slice(prefix.length)
  const kind = Object.entries(IMAGES).find(([start]) => base64.startsWith(start))?.[1]
  return { name: `image-${index + 1}${kind ? `.${kind}` : ''}`, contentType: kind ? `image/${kind}` : declared, base64 }
}
