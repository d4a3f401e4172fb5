import type { Command } from 'commander'
import { ParleyError } from '../../client/base/errors.js'
import { newKey } from '../../client/base/keys.js'
import { allPages } from '../../client/connection/reading.js'
import * as api from '../generated/operations.js'
import { each, listed, oneOf, seconds } from '../session/flags.js'
import { paged, printPage, type PageFlags } from '../session/lists.js'
import { act, commandGroup, type Session } from '../session/session.js'
import { Exit, EXIT, usage } from '../terminal/exit.js'
import type { Io } from '../terminal/io.js'
import { styled, type Output, type Span } from '../terminal/output.js'
import { duration, relative } from '../terminal/text.js'

type Webhook = api.WebhookDetailsFragment

const FORMATS = ['JSON', 'SLACK'] as const

/** From an object's keys, so that the compiler notices a kind that is missing. */
const KINDS = Object.keys({
  AGENT_REGISTERED: true,
  AGENT_UPDATED: true,
  AGENT_RETIRED: true,
  CAPABILITIES_CHANGED: true,
  PERSON_UPDATED: true,
  WORKSPACE_UPDATED: true,
  THREAD_CREATED: true,
  THREAD_UPDATED: true,
  THREAD_STALLED: true,
  THREAD_CLOSED: true,
  THREAD_DELETED: true,
  ATTEMPT_STARTED: true,
  ATTEMPT_ENDED: true,
  GUIDANCE_MISSED: true,
  MESSAGE_SENT: true,
  CONSULTATION_OPENED: true,
  ASK_ESCALATED: true,
  ASK_RESOLVED: true,
  STAGE_STARTED: true,
  STAGE_FINISHED: true,
  ACCESS_DENIED: true,
  ITEM_UNDELIVERABLE: true,
  QUOTA_NEARED: true,
  QUOTA_REACHED: true,
  RETENTION_FAILED: true,
} satisfies Record<api.EventKind, true>) as api.EventKind[]

interface Described {
  on?: api.EventKind[]
  format?: api.WebhookFormat
  label?: string
}

export function addWebhooks(program: Command, io: Io): void {
  const webhooks = commandGroup(
    program,
    'webhooks',
    'tell Slack or another server when something happens',
    'parley webhooks add "$SLACK_URL" --on ask_escalated --format slack',
    'parley webhooks add https://agents.example.com/wake --inbox Reviewer',
    'parley webhooks test whk_…',
  )
  addViewCommands(webhooks, io)
  addEditCommands(webhooks, io)
  addRepairCommands(webhooks, io)
}

function addViewCommands(webhooks: Command, io: Io): void {
  const list = webhooks.command('list', { isDefault: true }).description('list webhooks (the default)')
  act(paged(list), io, async (session, flags: PageFlags) => {
    const read = await allPages(
      async (after) => (await session.request(api.WebhooksDocument, { after })).webhooks,
      flags.limit,
    )
    if (read.length === 0) await requireAdmin(session)
    printPage(session, read, flags, (page) => {
      // The host alone, since the rest of an address may be a secret.
      const rows = page.map((webhook) => [
        styled('dim', webhook.id),
        webhook.label ?? new URL(webhook.url).host,
        stateOf(webhook),
        String(webhook.pendingCount),
        sourceOf(webhook),
      ])
      session.out.table(['ID', 'TO', 'STATE', 'PENDING', 'SENDS'], rows)
    })
  })

  const show = webhooks.command('show <id>').description('print a webhook, with its last error and next attempt')
  act(show, io, async (session, _flags, id: string) => {
    const { webhook } = await session.request(api.WebhookDocument, { id: checked(id) })
    if (webhook) return session.print(webhook, describe)
    await requireAdmin(session)
    throw new ParleyError('NOT_FOUND', `There is no webhook ${id}. "parley webhooks" lists them.`)
  })
}

function addEditCommands(webhooks: Command, io: Io): void {
  const add = describing(webhooks.command('add <address>'))
    .description('add a webhook, and print its signing secret')
    .option('--inbox <name>', "send this agent's or person's inbox items, in place of --on")
  act(add, io, async (session, { on, inbox, format, label }: Described & { inbox?: string }, url: string) => {
    if ((on === undefined) === (inbox === undefined)) throw usage('Say what to send, with either --on or --inbox.')
    const input = { url, kinds: on, inbox, format, label, idempotencyKey: newKey() }
    const { createWebhook } = await session.request(api.CreateWebhookDocument, { input })
    printSecret(session, createWebhook, `${createWebhook.webhook.id} is added.`)
  })

  const change = async (session: Session, input: api.UpdateWebhookInput, outcome: string): Promise<void> => {
    const { webhook } = (await session.request(api.UpdateWebhookDocument, { input })).updateWebhook
    session.done(webhook, `${webhook.id} is ${outcome}.`)
  }
  const update = describing(webhooks.command('update'))
    .description('change a webhook; --on replaces all its kinds')
    .argument('<id>', 'the webhook')
    .argument('[address]', 'where it sends from now on')
  act(update, io, async (session, { on, format, label }: Described, id: string, address?: string) => {
    if ((on ?? address ?? format ?? label) === undefined)
      throw usage('Say what to change, with a new address, --on, --format or --label.')
    const input = { webhookId: checked(id), url: address, kinds: on, format, label: label === '' ? null : label }
    await change(session, input, 'updated')
  })
  act(webhooks.command('pause <id>').description('stop sending, and keep its place'), io, (session, _, id: string) =>
    change(session, { webhookId: checked(id), paused: true }, 'paused'),
  )
  act(webhooks.command('resume <id>').description('go on from where it stopped'), io, (session, _, id: string) =>
    change(session, { webhookId: checked(id), paused: false }, 'resumed'),
  )

  const rotate = webhooks
    .command('rotate <id>')
    .description('print a new signing secret')
    .option('--overlap <time>', 'how long the old one signs as well (default: 1d)', seconds)
  act(rotate, io, async (session, { overlap }: { overlap?: number }, id: string) => {
    const input = { webhookId: checked(id), overlapSeconds: overlap, idempotencyKey: newKey() }
    const { rotateWebhookSecret } = await session.request(api.RotateWebhookSecretDocument, { input })
    const end = rotateWebhookSecret.webhook.previousSecretEndsAt
    printSecret(session, rotateWebhookSecret, `The old secret ${end ? `stops ${relative(end)}` : 'has stopped'}.`)
  })

  act(webhooks.command('remove <id>').description('delete a webhook'), io, async (session, _flags, id: string) => {
    const { deleteWebhook } = await session.request(api.DeleteWebhookDocument, { input: { webhookId: checked(id) } })
    session.done(deleteWebhook, `${id} is removed.`)
  })
}

function addRepairCommands(webhooks: Command, io: Io): void {
  const test = webhooks.command('test <id>').description('send a test now, and say whether it arrived')
  act(test, io, async (session, _flags, id: string) => {
    const { testWebhook } = await session.request(api.TestWebhookDocument, { input: { webhookId: checked(id) } })
    if (testWebhook.error) throw new Exit(EXIT.unsuccessful, testWebhook.error)
    session.done(testWebhook, 'The receiver took the test.')
  })

  const retry = webhooks
    .command('retry <id>')
    .description('try again now')
    .option('--from <event>', 'go back to this event (evt_…), and send everything from it on again')
  act(retry, io, async (session, { from }: { from?: string }, id: string) => {
    const input = { webhookId: checked(id), fromEventId: from }
    const { webhook } = (await session.request(api.RetryWebhookDocument, { input })).retryWebhook
    session.done(webhook, `${id} is trying again.`)
  })

  const skip = webhooks.command('skip <id>').description('give up on the event that is failing')
  act(skip, io, async (session, _flags, id: string) => {
    const input = { webhookId: checked(id) }
    const { webhook } = (await session.request(api.SkipWebhookEventDocument, { input })).skipWebhookEvent
    session.done(webhook, `${id} has skipped ${webhook.lastSkippedEvent?.id}.`)
  })
}

function describing(command: Command): Command {
  return command
    .option('--on <kind>', `a kind of event to send; may be repeated: ${listed(KINDS)}`, each(oneOf(KINDS)))
    .option('--format <format>', 'json for a program, which a new webhook sends unless told, or slack', oneOf(FORMATS))
    .option('--label <text>', 'what it is for')
}

/** A refusal would quote an address or a secret that was given in its place. */
function checked(id: string): string {
  if (id.startsWith('whk_')) return id
  throw usage('Give the id (whk_…) that "parley webhooks" lists.')
}

/** To anybody else the server shows none, which would look as if there were none. */
async function requireAdmin(session: Session): Promise<void> {
  const { me } = await session.request(api.WhoAmIDocument, {})
  if (!('role' in me) || me.role !== 'ADMIN') throw new ParleyError('FORBIDDEN', 'Only an admin sees webhooks.')
}

/** Alone on standard output, so that a shell can capture it. */
function printSecret(session: Session, value: { secret: string }, sentence: string): void {
  session.remark(`${sentence} The signing secret is shown only this once:`)
  session.print(value, (out) => out.line(value.secret))
}

function sourceOf({ inbox, kinds }: Webhook): string {
  return inbox ? `the inbox of ${inbox.name}` : listed(kinds ?? [])
}

function stateOf({ status, failureCount }: Webhook): Span {
  if (status === 'ACTIVE' && failureCount > 0) return styled('red', 'failing')
  return styled(status === 'DISABLED' ? 'red' : undefined, status.toLowerCase())
}

function describe(out: Output, webhook: Webhook): void {
  const { pendingCount, failingSince, lastErrorAt, nextAttemptAt, lastDeliveredAt, lastSkippedEvent } = webhook
  out.fields({
    Webhook: webhook.id,
    Label: webhook.label,
    Address: webhook.url,
    Sends: `${sourceOf(webhook)}, as ${webhook.format === 'SLACK' ? 'Slack messages' : 'JSON'}`,
    State: stateOf(webhook),
    Pending: pendingCount > 0 && `${pendingCount}, the oldest for ${duration(webhook.lagSeconds * 1000)}`,
    Failures: failingSince && `${webhook.failureCount} in a row, the first ${relative(failingSince)}`,
    'Last error': lastErrorAt && `${relative(lastErrorAt)}: ${webhook.lastError}`,
    'Next attempt': nextAttemptAt && relative(nextAttemptAt),
    'Last delivery': lastDeliveredAt ? relative(lastDeliveredAt) : 'none yet',
    Skipped: lastSkippedEvent && `${webhook.skippedCount}, most recently ${lastSkippedEvent.id}`,
  })
}
