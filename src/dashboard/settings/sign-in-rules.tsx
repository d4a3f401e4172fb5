import { Plus } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { useAction, useLive } from '../api/hooks'
import {
  LiftBarDocument,
  SetSignInRulesDocument,
  SignInRulesDocument,
  type AccountFragment,
  type Role,
  type SignInRuleInput as Rule,
} from '../generated/operations'
import { FormDialog, Opener } from '../ui/dialog'
import { Field, type Entries } from '../ui/form'
import { LoadedPart, Section } from '../ui/page'
import { Badge } from '../ui/status'
import { Ago } from '../ui/time'
import { label } from '../ui/words'
import { RoleField } from './roles'

function EditRule({ onClose, ...given }: { rule?: Rule; onClose(): void }): ReactNode {
  const [rule] = useState(given.rule)
  const action = useAction(SetSignInRulesDocument)
  function save(form: Entries): void {
    const edited = {
      kind: form.text('kind') as Rule['kind'],
      name: form.text('name') ?? '',
      role: form.text('role') as Role,
    }
    action.run({ rules: [edited], basedOn: rule ? [rule] : [] }, onClose)
  }
  return (
    <FormDialog
      title={rule ? 'Change a rule' : 'Let a domain or group in'}
      verb="Save rule"
      action={action}
      onClose={onClose}
      onSend={save}
    >
      <Field label="Let in">
        <select name="kind" defaultValue={rule?.kind}>
          <option value="DOMAIN">Everybody with a verified address at a domain</option>
          <option value="GROUP">Every member of a group</option>
        </select>
      </Field>
      <Field label="Domain or group" hint="Such as example.com, or a group exactly as the provider spells it.">
        <input name="name" required autoComplete="off" defaultValue={rule?.name} />
      </Field>
      <RoleField defaultValue={rule?.role} />
      {rule && <p>It applies at once. The tasks of anybody who becomes a viewer, or is no longer let in, will fail.</p>}
    </FormDialog>
  )
}

function RemoveRule({ rule, onClose }: { rule: Rule; onClose(): void }): ReactNode {
  const action = useAction(SetSignInRulesDocument)
  return (
    <FormDialog
      title={`Stop letting ${rule.name} in?`}
      verb="Remove"
      danger
      action={action}
      onClose={onClose}
      onSend={() => action.run({ rules: [], basedOn: [rule] }, onClose)}
    >
      <p>Those whom only this rule lets in are signed out, their tokens are revoked, and their tasks fail.</p>
    </FormDialog>
  )
}

const nameOf = ({ person, email }: AccountFragment): string => person?.name ?? email ?? 'Somebody'

function LiftBar({ account, onClose }: { account: AccountFragment; onClose(): void }): ReactNode {
  const action = useAction(LiftBarDocument)
  return (
    <FormDialog
      title={`Lift the bar on ${nameOf(account)}?`}
      verb="Lift bar"
      action={action}
      onClose={onClose}
      onSend={() => action.run({ accountId: account.id }, onClose)}
    >
      <p>They can then sign in again, if a rule lets them in.</p>
    </FormDialog>
  )
}

export function SignInRules({ issuer, accounts }: { issuer: string; accounts: AccountFragment[] }): ReactNode {
  const add = (
    <Opener dialog={(onClose) => <EditRule onClose={onClose} />}>
      <Plus /> Add rule
    </Opener>
  )
  return (
    <Section title="Single sign-on" actions={add}>
      <LoadedPart from={useLive(SignInRulesDocument, {}, {})} what="The rules">
        {({ signInRules }) => (
          <ul className="items">
            <li className="item small muted">
              An account at {new URL(issuer).hostname} gets in only if its address is listed above, or if a rule here
              names its domain or group.
            </li>
            {signInRules.map((rule) => (
              <li key={rule.kind + rule.name} className="item">
                <div className="what">
                  <bdi className="strong">{rule.name}</bdi>
                  <div className="small muted">{rule.kind === 'DOMAIN' ? 'Verified domain' : 'Group'}</div>
                </div>
                <div className="row wrap">
                  <Badge>{label(rule.role)}</Badge>
                  <Opener
                    label={`Edit the rule for ${rule.name}`}
                    dialog={(onClose) => <EditRule rule={rule} onClose={onClose} />}
                  >
                    Edit
                  </Opener>
                  <Opener
                    className="button quiet"
                    label={`Remove the rule for ${rule.name}`}
                    dialog={(onClose) => <RemoveRule rule={rule} onClose={onClose} />}
                  >
                    Remove
                  </Opener>
                </div>
              </li>
            ))}
            {accounts.map(
              (account) =>
                account.barredAt && (
                  <li key={account.id} className="item">
                    <div className="what">
                      <bdi className="strong">{nameOf(account)}</bdi>
                      <div className="small muted">
                        Removed <Ago at={account.barredAt} />, and barred whatever the rules say
                      </div>
                    </div>
                    <Opener dialog={(onClose) => <LiftBar account={account} onClose={onClose} />}>Lift bar</Opener>
                  </li>
                ),
            )}
          </ul>
        )}
      </LoadedPart>
    </Section>
  )
}
