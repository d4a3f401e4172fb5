// The body for Slack's incoming webhooks, and for the chat services that take the same.
import type { Notification } from '../../features/webhooks/notification.js'
import { summaryOf } from './summary.js'

/** Slack refuses a longer text in a block. */
const BLOCK_LENGTH = 3000
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' }
const ZERO_WIDTH_SPACE = '\u200b'

/** Slack shows the blocks, in which nothing is markup. Notifications and other services show `text`. */
export function slackBody(notification: Notification): object {
  const { headline, quote, notes, reference } = summaryOf(notification)
  // The bar keeps a user's lines from passing for Parley's own.
  const quoted = quote?.trim() ? `│ ${quote.trim().replace(/\r\n|[\n\v\f\r\x85\u2028\u2029]/g, '\n│ ')}` : ''
  const sections = [oneLine(headline), quoted, notes.map(oneLine).join('\n')].filter(Boolean).map(inert)
  const footer = inert(oneLine(reference))
  return {
    text: [...sections, footer].join('\n'),
    blocks: [
      ...sections.map((text) => ({ type: 'section', text: plain(text) })),
      { type: 'context', elements: [plain(footer)] },
    ],
    mrkdwn: false,
    unfurl_links: false,
    unfurl_media: false,
  }
}

function plain(text: string): object {
  return { type: 'plain_text', text, emoji: false }
}

function oneLine(text: string): string {
  return text.replace(/[\s\x85]+/g, ' ')
}

/** Slack's mentions and links need angle brackets. Services that read Markdown also act on @name and [text](address). */
function inert(text: string): string {
  const escaped = text
    .replace(/[&<>]/g, (character) => ENTITIES[character] ?? '')
    .replace(/@|\](?=[(:[])/g, `$&${ZERO_WIDTH_SPACE}`)
  if (escaped.length <= BLOCK_LENGTH) return escaped
  return `${escaped.slice(0, BLOCK_LENGTH - 1).replace(/&\w*$|[\ud800-\udbff]$/, '')}…`
}
