import { signIn } from '../../core/identity/sign-in.js'
import type { Issued } from '../../core/identity/tokens.js'
import { builder } from './builder.js'

// It runs with no caller, so its payload must lead to nothing that needs one.
export const SignInPayload = builder.objectRef<Issued>('SignInPayload').implement({
  description: 'What signing in returns.',
  fields: (t) => ({
    token: t.exposeString('secret', { description: 'The token. It is shown only now.' }),
    tokenId: t.id({ description: 'For `revokeToken`, to sign out.', resolve: ({ token }) => token.id }),
    expiresAt: t.field({
      description: 'When the token stops working.',
      type: 'DateTime',
      resolve: ({ token }) => token.expiresAt!,
    }),
  }),
})

const SignInInput = builder.inputType('SignInInput', {
  description: 'What `signIn` takes.',
  fields: (t) => ({ code: t.string({ description: 'From the fragment of a sign-in link.', required: true }) }),
})

builder.mutationField('signIn', (t) =>
  t.field({
    description: "Exchanges a sign-in link's code, once, for a token that lasts seven days. It needs no token itself.",
    type: SignInPayload,
    args: { input: t.arg({ type: SignInInput, required: true, description: 'What to do.' }) },
    resolve: (_root, { input }, { services }) => signIn(services, input.code),
  }),
)
