import { prefixOf } from '../../base/ids.js'
import { findEvent } from '../../core/events/read.js'
import { isQuestion } from '../../core/identity/visibility.js'
import type { ApiView } from '../../services/services.js'
import { builder, Node } from './builder.js'
import { typeOfEvent } from './events.js'

type Finder = (view: ApiView, id: string) => Promise<object | null>

function typed<Row extends object>(
  find: (view: ApiView, id: string) => Promise<Row | null> | null,
  type: string | ((row: Row) => string),
): Finder {
  return async (view, id) => {
    const row = await find(view, id)
    return row && { ...row, __typename: typeof type === 'string' ? type : type(row) }
  }
}

const BY_PREFIX = new Map<string, Finder>([
  [
    'wsp',
    typed(async (view, id) => (id === view.call.caller.workspaceId ? view.find('workspace', id) : null), 'Workspace'),
  ],
  ['agt', typed((view, id) => view.find('actor', id), 'Agent')],
  ['per', typed((view, id) => view.find('actor', id), 'Person')],
  ['cap', typed((view, id) => view.find('capability', id), 'Capability')],
  ['run', typed((view, id) => view.find('run', id), 'Run')],
  ['thr', typed((view, id) => view.find('thread', id), 'Thread')],
  ['msg', typed((view, id) => view.find('message', id), 'Message')],
  ['stp', typed((view, id) => view.find('step', id), 'Step')],
  ['att', typed((view, id) => view.find('attachment', id), 'Attachment')],
  [
    'ask',
    typed(
      (view, id) => view.find('ask', id),
      (ask) => (isQuestion(ask) ? 'Question' : 'Consultation'),
    ),
  ],
  ['stg', typed((view, id) => view.find('stage', id), 'Stage')],
  ['wfl', typed((view, id) => view.find('workflow', id), 'Workflow')],
  ['inb', typed((view, id) => view.find('item', id), 'InboxItem')],
  ['whk', typed((view, id) => view.find('webhook', id), 'Webhook')],
  ['evt', typed((view, id) => findEvent(view.call, id), typeOfEvent)],
])

builder.queryField('node', (t) =>
  t.field({
    description: 'Anything by its id, or null if the caller may not see it.',
    type: Node,
    nullable: true,
    args: { id: t.arg.id({ description: 'An id of any type.', required: true }) },
    resolve: (_root, { id }, { view }) => BY_PREFIX.get(prefixOf(id))?.(view, id),
  }),
)
