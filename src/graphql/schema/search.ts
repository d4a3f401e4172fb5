import type { ExcerptPart as Part } from '../../features/search/excerpt.js'
import { search, type Hit } from '../../features/search/search.js'
import { builder, describedEnum } from './builder.js'
import { connectionOf, pageArgs } from './connection.js'
import { Consultation, Message } from './refs.js'

const SearchKind = describedEnum('SearchKind', 'What a search can find.', {
  MESSAGE: 'A message in a thread, of any type.',
  CONSULTATION: "A consultation's question, context and answer, taken together.",
})

const SearchFilter = builder.inputType('SearchFilter', {
  description: 'Narrows a search. Every field that is given must hold.',
  fields: (t) => ({
    kind: t.field({ description: 'Only messages, or only consultations.', type: SearchKind }),
    run: t.string({ description: 'In the run with this key.' }),
    threadId: t.id({ description: 'In this thread, or a consultation about it.' }),
    from: t.string({ description: 'Sent, asked or answered by the actor with this name.' }),
    since: t.field({ description: 'Sent or asked at this time or later.', type: 'DateTime' }),
    until: t.field({ description: 'Sent or asked before this time.', type: 'DateTime' }),
  }),
})

const ExcerptPart = builder.objectRef<Part>('ExcerptPart').implement({
  description: 'A piece of an excerpt.',
  fields: (t) => ({
    text: t.exposeString('text', { description: 'Plain text, with no line break.' }),
    matched: t.exposeBoolean('matched', { description: 'Whether this is what was searched for.' }),
  }),
})

const SearchHit = builder.objectRef<Hit>('SearchHit').implement({
  description: 'A message or a consultation that a search found.',
  fields: (t) => ({
    message: t.field({
      description: 'The message, if it is one.',
      type: Message,
      nullable: true,
      resolve: (hit) => hit.message,
    }),
    consultation: t.field({
      description: 'The consultation, if it is one.',
      type: Consultation,
      nullable: true,
      resolve: (hit) => hit.consultation,
    }),
    excerpt: t.field({
      description: 'About 220 characters from around the first match. Join the parts to get one line.',
      type: [ExcerptPart],
      resolve: (hit) => hit.excerpt,
    }),
  }),
})

const SearchHitConnection = connectionOf<Hit>('SearchHit', SearchHit)

builder.queryField('search', (t) =>
  t.field({
    description: 'The messages and consultations that the caller may see and that have all the words, newest first.',
    type: SearchHitConnection,
    args: {
      text: t.arg.string({
        description:
          'Any text. Case and accents make no difference. Double quotes keep words together, and `deploy*` finds words that start so.',
        required: true,
      }),
      filter: t.arg({ description: 'Where to look.', type: SearchFilter }),
      first: pageArgs.first,
      after: pageArgs.after,
    },
    resolve: (_root, args, { call }) => search(call, args),
  }),
)
