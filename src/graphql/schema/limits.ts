import { LIMITS, type Limits as Values } from '../../core/input/limits.js'
import { builder } from './builder.js'

const Limits = builder.objectRef<Values>('Limits').implement({
  description: 'What this server takes at most. Sizes are in bytes.',
  fields: (t) =>
    Object.fromEntries(
      Object.entries(LIMITS).map(([name, [, bounded]]) => [
        name,
        t.exposeFloat(name as keyof Values, { description: `The limit on ${bounded}.` }),
      ]),
    ),
})

builder.queryField('limits', (t) =>
  t.field({ description: "The server's limits.", type: Limits, resolve: (_root, _, { call }) => call.limits }),
)
