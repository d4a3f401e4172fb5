import { Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { IssueToken } from '../agents/credentials'
import { useAction, useLiveList } from '../api/hooks'
import { RevokeTokenDocument, TokensDocument, type TokenFragment } from '../generated/operations'
import { Avatar } from '../ui/actor'
import { FormDialog, Opener } from '../ui/dialog'
import { ActorFilter, useFilters } from '../ui/filters'
import { Loaded, More, Section } from '../ui/page'
import { Badge } from '../ui/status'
import { Ago, Until, useNow } from '../ui/time'

function Revoke({ token, onClose }: { token: TokenFragment; onClose(): void }): ReactNode {
  const action = useAction(RevokeTokenDocument)
  return (
    <FormDialog
      title="Revoke this token?"
      verb="Revoke"
      danger
      action={action}
      onClose={onClose}
      onSend={() => action.run({ tokenId: token.id }, onClose)}
    >
      <p>
        Whatever uses it as <bdi>{token.actor.name}</bdi> is cut off within seconds. Other tokens go on working.
      </p>
    </FormDialog>
  )
}

function Token({ token }: { token: TokenFragment }): ReactNode {
  const { actor, label, createdAt, expiresAt, revokedAt } = token
  const expired = useNow((now) => !!expiresAt && Date.parse(expiresAt) <= now)
  const live = !expired && !revokedAt
  return (
    <li className="item">
      <Avatar who={actor} large />
      <div className="what">
        <div className="clip">
          <bdi className="strong">{actor.name}</bdi> <bdi className="muted aside">{label}</bdi>
        </div>
        <div className="small muted">
          Issued <Ago at={createdAt} />
          {live &&
            (expiresAt ? (
              <>
                {' '}
                · expires <Until at={expiresAt} />
              </>
            ) : (
              ' · never expires'
            ))}
        </div>
      </div>
      {live ? (
        <Opener dialog={(onClose) => <Revoke token={token} onClose={onClose} />}>Revoke</Opener>
      ) : (
        <Badge>{revokedAt ? 'Revoked' : 'Expired'}</Badge>
      )}
    </li>
  )
}

export function Tokens(): ReactNode {
  const tokens = useLiveList(
    TokensDocument,
    { actor: useFilters().get('of') },
    { on: ['AGENT_REGISTERED', 'AGENT_UPDATED', 'AGENT_RETIRED'], pollSeconds: 10, keep: true },
  )
  const actions = (
    <>
      <ActorFilter name="of" label="Of" />
      <Opener className="button primary" dialog={(onClose) => <IssueToken onClose={onClose} />}>
        <Plus /> New token
      </Opener>
    </>
  )
  return (
    <Section title="Tokens" actions={actions}>
      <Loaded from={tokens}>
        {(all) => (
          <ul className="items">
            {all.map((token) => (
              <Token key={token.id} token={token} />
            ))}
          </ul>
        )}
      </Loaded>
      <More more={tokens.more} />
    </Section>
  )
}
