import { addPerson } from '../../core/identity/people.js'
import { peopleWhere } from '../../core/identity/registry.js'
import { issueToken, revokeToken, tokensWhere } from '../../core/identity/tokens.js'
import { dependentsOf, type Dependents as Found } from '../../core/work/actors/dependents.js'
import { removePerson } from '../../core/work/actors/retire.js'
import { updatePerson } from '../../core/work/actors/roles.js'
import type * as Model from '../../store/models.js'
import { builder, describedEnum, idempotencyKey, mutation } from './builder.js'
import { connectionOf, pageArgs, pageOf } from './connection.js'
import { Actor, Person } from './refs.js'

export const Role = describedEnum<Model.Role>('Role', 'What a person may do.', {
  ADMIN: 'Manages the workspace, and is an operator too.',
  OPERATOR: 'May write in any thread and answer any ask.',
  VIEWER: 'Only reads.',
})

builder.prismaInterfaceFields(Actor, (t) => ({
  name: t.exposeString('name', {
    description: 'Free text, unique in the workspace whatever its case, surrounding space or Unicode form.',
  }),
  createdAt: t.expose('createdAt', { description: 'When it joined.', type: 'DateTime' }),
  retiredAt: t.expose('retiredAt', {
    description: 'When it was retired or removed.',
    type: 'DateTime',
    nullable: true,
  }),
}))

builder.prismaObjectFields(Person, (t) => ({
  role: t.field({ description: 'What they may do.', type: Role, resolve: (person) => person.role ?? 'VIEWER' }),
}))

export const Token = builder.prismaObject('Token', {
  description: 'What is known of a token. The token itself is stored only as a hash.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'For `revokeToken`.' }),
    actor: t.relation('actor', { description: 'Whom it stands for.', type: Actor }),
    label: t.exposeString('label', { description: 'What it is for.', nullable: true }),
    createdAt: t.expose('createdAt', { description: 'When it was issued.', type: 'DateTime' }),
    expiresAt: t.expose('expiresAt', {
      description: 'When it stops working. Null is never.',
      type: 'DateTime',
      nullable: true,
    }),
    revokedAt: t.expose('revokedAt', { description: 'When it was revoked.', type: 'DateTime', nullable: true }),
  }),
})

const SpawnedAgent = builder.objectRef<Found['spawned'][number]>('SpawnedAgent').implement({
  description: 'An agent that retires with the one that registered it.',
  fields: (t) => ({
    name: t.exposeString('name', { description: 'Its name.' }),
    tasks: t.exposeInt('tasks', { description: 'How many active tasks it has.' }),
  }),
})

const Dependents = builder.objectRef<Found>('Dependents').implement({
  description: 'What depends on a person, or on an agent and all that it has spawned.',
  fields: (t) => ({
    spawned: t.expose('spawned', { description: 'The agents below it, at any depth.', type: [SpawnedAgent] }),
    tasks: t.exposeInt('tasks', { description: 'How many active tasks they have been given.' }),
    delegated: t.exposeInt('delegated', { description: 'How many active tasks they have delegated to others.' }),
    asks: t.exposeInt('asks', { description: 'How many open asks are put to them.' }),
    reviews: t.exposeInt('reviews', { description: 'How many results wait for them.' }),
  }),
})

const PersonConnection = connectionOf<Model.Actor>('Person', Person)
const TokenConnection = connectionOf<Model.Token>('Token', Token)

builder.queryFields((t) => ({
  me: t.field({
    description: 'Whom the token stands for.',
    type: Actor,
    resolve: (_root, _, { call, view }) => view.require('actor', call.caller.id),
  }),
  people: t.field({
    description: "The workspace's people, oldest first.",
    type: PersonConnection,
    args: pageArgs,
    resolve: (_root, args, ctx, info) =>
      pageOf('Person', [args, ctx, info], peopleWhere(ctx.call), (query) => ctx.call.reader.actor.findMany(query)),
  }),
  dependents: t.field({
    description: 'What retiring or removing somebody, or making them a viewer, would affect. For admins.',
    type: Dependents,
    args: { name: t.arg.string({ description: 'An agent or a person.', required: true }) },
    resolve: (_root, { name }, { call }) => dependentsOf(call, name),
  }),
  tokens: t.field({
    description:
      'Tokens, oldest first: all of them for an admin, and otherwise your own and those of agents that you registered.',
    type: TokenConnection,
    args: { actor: t.arg.string({ description: "Only this actor's." }), ...pageArgs },
    resolve: async (_root, args, ctx, info) =>
      pageOf('Token', [args, ctx, info], await tokensWhere(ctx.call, args.actor), (query) =>
        ctx.call.reader.token.findMany(query),
      ),
  }),
}))

mutation('addPerson', 'Adds a person and issues their first token. For admins.', {
  input: (t) => ({
    name: t.string({ description: 'Unique among the people and agents of the workspace.', required: true }),
    role: t.field({ description: 'What they may do.', type: Role, required: true }),
    idempotencyKey: idempotencyKey(t),
  }),
  run: addPerson,
  payload: (t) => ({
    person: t.field({ description: 'The new person.', type: Person, resolve: ({ person }) => person }),
    token: t.exposeString('token', { description: 'Their token. It is shown only now.' }),
  }),
})

mutation(
  'updatePerson',
  "Changes a person. For admins. A workspace always keeps one admin. A new viewer's tasks fail, and their asks and reviews go to operators.",
  {
    input: (t) => ({
      name: t.string({ description: 'Whom to change.', required: true }),
      role: t.field({ description: 'The new role, which no sign-in rule changes afterwards.', type: Role }),
      email: t.string({
        description: 'Lists their address for single sign-on, in place of the account that they had. Null lists none.',
      }),
    }),
    run: updatePerson,
    payload: (t) => ({
      person: t.field({ description: 'The person as changed.', type: Person, resolve: (person) => person }),
    }),
  },
)

mutation('removePerson', 'Revokes their tokens and ends what waits on them. Their history stays. For admins.', {
  input: (t) => ({ name: t.string({ description: 'Whom to remove.', required: true }) }),
  run: removePerson,
  payload: (t) => ({
    person: t.field({ description: 'The removed person.', type: Person, resolve: (person) => person }),
  }),
})

mutation('issueToken', "Issues one more token for an actor. For admins, and for an agent's registrar.", {
  input: (t) => ({
    actor: t.string({ description: 'Whom it stands for.', required: true }),
    label: t.string({ description: 'What it is for.' }),
    expireAfterSeconds: t.float({ description: 'How long it works. Absent: until revoked.' }),
  }),
  run: issueToken,
  payload: (t) => ({
    token: t.exposeString('secret', { description: 'The token. It is shown only now.' }),
    details: t.field({ description: 'Its id and dates.', type: Token, resolve: ({ token }) => token }),
  }),
})

mutation('revokeToken', 'Stops a token from working, and ends its open streams.', {
  input: (t) => ({ tokenId: t.id({ description: 'An id from `tokens`.', required: true }) }),
  run: revokeToken,
  payload: (t) => ({ details: t.field({ description: 'The revoked token.', type: Token, resolve: (token) => token }) }),
})
