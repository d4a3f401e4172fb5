import { Refusal } from '../../base/errors.js'
import { DEFAULT_WORKSPACE } from '../../core/identity/directory.js'
import { requireAdmin } from '../../core/identity/roles.js'
import { invitePerson, liftBar } from '../../features/single-sign-on/people.js'
import type { Provider } from '../../features/single-sign-on/provider.js'
import { rulesOf, setSignInRules, type SignInRule as Rule } from '../../features/single-sign-on/rules.js'
import { signInAs } from '../../features/single-sign-on/sign-in.js'
import type { Services } from '../../services/services.js'
import type * as Model from '../../store/models.js'
import { builder, describedEnum, idempotencyKey, mutation } from './builder.js'
import { connectionOf, pageArgs, pageOf } from './connection.js'
import { BASED_ON } from './inputs.js'
import { Role } from './people.js'
import { Person } from './refs.js'
import { SignInPayload } from './sign-in.js'

const SingleSignOn = builder.objectRef<Provider>('SingleSignOn').implement({
  description: "The server's OpenID Connect provider.",
  fields: (t) => ({ issuer: t.string({ description: 'Its address.', resolve: ({ settings }) => settings.issuer }) }),
})

const SignInRuleKind = describedEnum<Rule['kind']>('SignInRuleKind', 'What a sign-in rule goes by.', {
  DOMAIN: 'All that follows the @ of an address that the provider has verified.',
  GROUP: 'A group, spelt exactly as the provider reports it.',
})

const RULE = { kind: 'What it goes by.', name: 'The domain or group.', role: 'Of several, the highest counts.' }

const SignInRule = builder.objectRef<Rule>('SignInRule').implement({
  description: 'Lets the members of a domain or group in by single sign-on.',
  fields: (t) => ({
    kind: t.expose('kind', { description: RULE.kind, type: SignInRuleKind }),
    name: t.exposeString('name', { description: RULE.name }),
    role: t.expose('role', { description: RULE.role, type: Role }),
  }),
})

const SignInRuleInput = builder.inputType('SignInRuleInput', {
  description: 'A domain or group to let in.',
  fields: (t) => ({
    kind: t.field({ description: RULE.kind, type: SignInRuleKind, required: true }),
    name: t.string({ description: RULE.name, required: true }),
    role: t.field({ description: RULE.role, type: Role, required: true }),
  }),
})

const Account = builder.prismaObject('Account', {
  description: "A person's account at the provider. Its first sign-in ties it to an issuer and a subject.",
  fields: (t) => ({
    id: t.exposeID('id', { description: 'For `liftBar`.' }),
    person: t.field({
      description: 'Whose it is. Null for a bar that has outlasted its person, in a restore.',
      type: Person,
      nullable: true,
      resolve: ({ personId }, _, { view }) => view.find('actor', personId),
    }),
    email: t.exposeString('email', {
      description: 'As it was listed, or verified at the first sign-in.',
      nullable: true,
    }),
    byRule: t.boolean({
      description: 'Whether rules decide their role, and whether they get in.',
      resolve: ({ memberships }) => memberships !== null,
    }),
    signedInAt: t.expose('signedInAt', { description: 'When they last signed in.', type: 'DateTime', nullable: true }),
    barredAt: t.expose('barredAt', {
      description: 'When they were removed. No rule lets them in again until `liftBar`.',
      type: 'DateTime',
      nullable: true,
    }),
  }),
})

const AccountConnection = connectionOf<Model.Account>('Account', Account)

builder.queryFields((t) => ({
  singleSignOn: t.field({
    description: 'Null unless the server has it set up. It needs no token.',
    type: SingleSignOn,
    nullable: true,
    resolve: (_root, _, { services }) => services.identityProvider,
  }),
  signInRules: t.field({
    description: 'The domains and groups that single sign-on lets in. For admins.',
    type: [SignInRule],
    async resolve(_root, _, { call: { caller }, view }) {
      requireAdmin(caller, 'see who may sign in')
      return rulesOf(await view.require('workspace', caller.workspaceId))
    },
  }),
  accounts: t.field({
    description: "People's accounts for single sign-on, oldest first. For admins.",
    type: AccountConnection,
    args: pageArgs,
    resolve(_root, args, ctx, info) {
      const { caller, reader } = ctx.call
      requireAdmin(caller, 'see who may sign in')
      return pageOf('Account', [args, ctx, info], { workspaceId: caller.workspaceId }, (query) =>
        reader.account.findMany(query),
      )
    },
  }),
}))

mutation('invitePerson', 'Adds a person who signs in by single sign-on, and issues no token. For admins.', {
  input: (t) => ({
    email: t.string({ description: 'Their address, which the provider must have verified.', required: true }),
    role: t.field({ description: 'What they may do.', type: Role, required: true }),
    name: t.string({ description: 'Absent: their address.' }),
    idempotencyKey: idempotencyKey(t),
  }),
  run: invitePerson,
  payload: (t) => ({ person: t.field({ description: 'The new person.', type: Person, resolve: (person) => person }) }),
})

mutation(
  'setSignInRules',
  'Replaces the rules. For admins. Those whom rules have let in get their new role at once, or lose their tokens.',
  {
    input: (t) => ({
      rules: t.field({ description: 'All of them.', type: [SignInRuleInput], required: true }),
      basedOn: t.field({ description: BASED_ON, type: [SignInRuleInput] }),
    }),
    run: setSignInRules,
    payload: (t) => ({
      rules: t.field({ description: 'As they are now.', type: [SignInRule], resolve: (rules) => rules }),
    }),
  },
)

mutation('liftBar', 'Lets the rules admit a removed person again. For admins.', {
  input: (t) => ({ accountId: t.id({ description: 'An id from `accounts`.', required: true }) }),
  run: liftBar,
  payload: (t) => ({
    account: t.field({
      description: 'The account, which is now forgotten.',
      type: Account,
      resolve: (account) => account,
    }),
  }),
})

function providerOf({ identityProvider }: Services): Provider {
  if (identityProvider) return identityProvider
  throw new Refusal('CONFLICT', 'This server has no single sign-on. Sign in with a token, or set PARLEY_OIDC_ISSUER.')
}

const BeginInput = builder.inputType('BeginSingleSignOnInput', {
  description: 'What `beginSingleSignOn` takes.',
  fields: (t) => ({
    redirectUri: t.string({ description: 'Where the provider is to send the browser back to.', required: true }),
  }),
})

const BeginPayload = builder.objectRef<{ url: string; verifier: string }>('BeginSingleSignOnPayload').implement({
  description: 'What `beginSingleSignOn` returns.',
  fields: (t) => ({
    url: t.exposeString('url', { description: 'Where to send the browser.' }),
    verifier: t.exposeString('verifier', { description: 'A secret to keep for `finishSingleSignOn`.' }),
  }),
})

const FinishInput = builder.inputType('FinishSingleSignOnInput', {
  description: 'What `finishSingleSignOn` takes.',
  fields: (t) => ({
    callbackUrl: t.string({ description: 'The whole address to which the browser came back.', required: true }),
    verifier: t.string({ description: 'From `beginSingleSignOn`.', required: true }),
    workspace: t.string({ description: 'Its name. Absent: `default`.' }),
  }),
})

builder.mutationFields((t) => ({
  beginSingleSignOn: t.field({
    description: 'Begins a sign-in at the provider. It needs no token.',
    type: BeginPayload,
    args: { input: t.arg({ type: BeginInput, required: true, description: 'What to do.' }) },
    resolve: (_root, { input }, { services }) => providerOf(services).begin(input.redirectUri),
  }),
  finishSingleSignOn: t.field({
    description:
      "Exchanges the provider's answer, on any node, for a token that lasts a day. It needs no token itself.",
    type: SignInPayload,
    args: { input: t.arg({ type: FinishInput, required: true, description: 'What to do.' }) },
    resolve: async (_root, { input: { callbackUrl, verifier, workspace } }, { services }) =>
      signInAs(services, workspace ?? DEFAULT_WORKSPACE, await providerOf(services).finish(callbackUrl, verifier)),
  }),
}))
