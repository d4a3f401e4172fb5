// The body for Slack's incoming webhooks, and for the chat services that take the same.
import type { Notification } from '../../features/webhooks/notification.js'
import { summariesOf, type Summary } from './summary.js'

/** Slack refuses a longer text in a block. */
const BLOCK_LENGTH = 3000
/** Slack also refuses a post with more than 50 blocks, or with about 13,000 characters in them. */
const POST_LENGTH = 12_000
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' }
const ZERO_WIDTH_SPACE = '\u200b'

/** Slack shows the blocks, in which nothing is markup. Notifications and other services show `text`. */
export function slackBody(notification: Notification): object {
  const summaries = summariesOf(notification)
  const parts = summaries.map((summary) => textsOf(summary, Math.floor(POST_LENGTH / summaries.length)))
  return {
    text: parts.map(({ sections, footer }) => [...sections, footer].join('\n')).join('\n\n'),
    blocks: parts.flatMap(({ sections, footer }) => [
      ...sections.map((text) => ({ type: 'section', text: plain(text) })),
      { type: 'context', elements: [plain(footer)] },
    ]),
    mrkdwn: false,
    unfurl_links: false,
    unfurl_media: false,
  }
}

/** Within `room` characters in all. The quote gets what the others leave. */
function textsOf({ headline, quote, notes, reference }: Summary, room: number): { sections: string[]; footer: string } {
  const head = inert(oneLine(headline), room / 5)
  const tail = inert(notes.map(oneLine).join('\n'), room / 4)
  const footer = inert(oneLine(reference), room / 3)
  // The bar keeps a user's lines from passing for Parley's own.
  const quoted = quote?.trim() ? `│ ${quote.trim().replace(/\r\n|[\n\v\f\r\x85\u2028\u2029]/g, '\n│ ')}` : ''
  const body = inert(quoted, room - head.length - tail.length - footer.length)
  return { sections: [head, body, tail].filter(Boolean), footer }
}

function plain(text: string): object {
  return { type: 'plain_text', text, emoji: false }
}

function oneLine(text: string): string {
  return text.replace(/[\s\x85]+/g, ' ')
}

/** Slack's mentions and links need angle brackets. Services that read Markdown also act on @name and [text](address). */
function inert(text: string, room: number): string {
  const length = Math.min(Math.floor(room), BLOCK_LENGTH)
  const escaped = text
    .replace(/[&<>]/g, (character) => ENTITIES[character] ?? '')
    .replace(/@|\](?=[(:[])/g, `$&${ZERO_WIDTH_SPACE}`)
  if (escaped.length <= length) return escaped
  return `${escaped.slice(0, length - 1).replace(/&\w*$|[\ud800-\udbff]$/, '')}…`
}
