import type { Command } from 'commander'
import { allPages } from '../../client/connection/reading.js'
import { usage } from '../terminal/exit.js'
import { examples, seconds } from '../session/flags.js'
import * as api from '../generated/operations.js'
import { paged, printPage, type PageFlags } from '../session/lists.js'
import type { Io } from '../terminal/io.js'
import { act, commandGroup } from '../session/session.js'
import { styled, type Span } from '../terminal/output.js'
import { relative } from '../terminal/text.js'

export function addTokens(program: Command, io: Io): void {
  const tokens = commandGroup(
    program,
    'tokens',
    'list, issue and revoke tokens',
    'parley tokens issue Reviewer --label ci --expires 30d',
    'parley tokens revoke tok_…',
  )

  const list = tokens
    .command('list', { isDefault: true })
    .description('list tokens, without their secrets (the default)')
    .option('--actor <name>', "one agent's or person's")
  act(paged(list), io, async (session, { actor, limit }: PageFlags & { actor?: string }) => {
    const read = await allPages(
      async (after) => (await session.request(api.TokensDocument, { actor, after })).tokens,
      limit,
    )
    printPage(session, read, { limit }, (page) => {
      const rows = page.map((token) => [
        styled('dim', token.id),
        token.actor.name,
        relative(token.createdAt),
        stateOf(token),
        token.label ?? '',
      ])
      session.out.table(['ID', 'ACTOR', 'ISSUED', 'STATE', 'LABEL'], rows)
    })
  })

  const issue = tokens
    .command('issue <name>')
    .description('print another token for an agent or person')
    .option('--label <text>', 'what it is for')
    .option('--expires <time>', 'how long it lasts (default: until it is revoked)', seconds)
  act(issue, io, async (session, { label, expires }: { label?: string; expires?: number }, actor: string) => {
    const { issueToken } = await session.request(api.IssueTokenDocument, {
      input: { actor, label, expireAfterSeconds: expires },
    })
    session.issued(issueToken, `${issueToken.details.actor.name} has ${issueToken.details.id}.`)
  })

  const revoke = tokens.command('revoke <id>').description('revoke a token by its id, and end its streams')
  act(revoke, io, async (session, _flags, tokenId: string) => {
    // The refusal would quote what it was given.
    if (!tokenId.startsWith('tok_'))
      throw usage('Give the id (tok_…) that "parley tokens" lists, and not the token itself.')
    const { details } = (await session.request(api.RevokeTokenDocument, { input: { tokenId } })).revokeToken
    session.done(details, `${details.id} of ${details.actor.name} is revoked.`)
  })

  const whoami = program
    .command('whoami')
    .description('print who you are, and on which server')
    .addHelpText('after', examples('PARLEY_TOKEN=$token parley whoami'))
  act(whoami, io, async (session) => {
    const { me, workspace } = await session.request(api.WhoAmIDocument, {})
    const { url, source } = session.credentials
    const role = 'role' in me ? me.role : 'AGENT'
    session.print({ name: me.name, role, workspace: workspace.name, url, tokenFrom: source }, (out) =>
      out.fields({ Name: me.name, Role: role, Workspace: workspace.name, Server: url, 'Token from': source }),
    )
  })
}

function stateOf({ revokedAt, expiresAt }: api.TokenDetailsFragment): Span {
  if (revokedAt) return styled('red', 'revoked')
  if (expiresAt == null) return 'valid'
  return Date.parse(expiresAt) > Date.now() ? `expires ${relative(expiresAt)}` : styled('red', 'expired')
}
