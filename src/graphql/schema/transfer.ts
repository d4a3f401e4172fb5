import { importRecords, type Outcome } from '../../features/records/import.js'
import { builder, describedEnum, mutation } from './builder.js'

const ImportStatus = describedEnum('ImportStatus', 'What became of a record.', {
  LOADED: 'It was stored, or it brought an earlier import up to date.',
  PRESENT: 'The workspace has it already, or it holds nothing to store.',
  SKIPPED: 'It was left out, for the `reason` given.',
})

const ImportOutcome = builder.objectRef<Outcome>('ImportOutcome').implement({
  description: 'What became of one record, or would have in a dry run.',
  fields: (t) => ({
    index: t.exposeInt('index', { description: 'Its place in `records`, from 0.' }),
    status: t.expose('status', { description: 'Whether it was stored.', type: ImportStatus }),
    reason: t.exposeString('reason', { description: 'Why it was skipped.', nullable: true }),
    id: t.exposeID('id', { description: 'Its id in this workspace, if it has one.', nullable: true }),
    createdActors: t.exposeStringList('createdActors', { description: 'The names of the actors created for it.' }),
    provides: t.exposeStringList('provides', {
      description:
        'In a dry run, opaque keys for what it would store. If earlier calls provided them all, it would be PRESENT.',
    }),
    needs: t.exposeString('needs', {
      description:
        'In a dry run, the key of the missing thread or message for which it is SKIPPED. If an earlier call provided that, it would be LOADED.',
      nullable: true,
    }),
  }),
})

mutation(
  'importRecords',
  'Stores history as it was, waking nobody and starting no timers. A bad record is skipped, and a repeated one adds nothing. For admins.',
  {
    input: (t) => ({
      records: t.field({
        description: 'Up to 500 records in the format of an export, each after the one that it belongs to.',
        type: ['JSON'],
        required: true,
      }),
      dryRun: t.boolean({ description: 'Says what would happen, and stores nothing.' }),
    }),
    run: importRecords,
    payload: (t) => ({
      outcomes: t.expose('outcomes', { description: 'One for each record, in order.', type: [ImportOutcome] }),
    }),
  },
)
