// Input types that more than one feature takes.
import { builder } from './builder.js'
import { Priority } from './refs.js'

export const AskOptions = builder.inputType('AskOptions', {
  description: 'How an ask behaves while it waits.',
  fields: (t) => ({
    blocking: t.boolean({
      description:
        'The asker does nothing else until this is resolved. True unless it is LOW, or from a person or a concurrent agent.',
    }),
    priority: t.field({ description: 'MEDIUM unless told. An escalation is always URGENT.', type: Priority }),
    causedBy: t.id({
      description: 'The ask that the caller is trying to answer. That one does not expire while this is unresolved.',
    }),
    choices: t.stringList({ description: 'Answers to suggest.' }),
    defaultAnswer: t.string({ description: 'What the asker will assume if this expires.' }),
    needsApproval: t.boolean({ description: 'Only a person may answer, with a decision.' }),
    escalateAfterSeconds: t.float({ description: "When people see it, in place of its priority's time." }),
    expireAfterSeconds: t.float({ description: "When it expires, in place of its priority's time." }),
  }),
})

export const AttachmentInput = builder.inputType('AttachmentInput', {
  description: 'A file to send with a message.',
  fields: (t) => ({
    name: t.string({ description: 'Its file name.', required: true }),
    contentType: t.string({ description: 'Its media type, such as text/x-diff or image/png.' }),
    base64: t.string({ description: 'Its bytes, 5 MiB at most.', required: true }),
  }),
})

export const LIMIT = {
  cost: 'US dollars. Tokens of unknown price count at the rate that the workspace sets for them.',
  tokens: 'Input and output together.',
  steps: 'Tool calls.',
  threads:
    "Threads of any status. A thread with a budget counts as one of its own, and a reviewer's task does not count.",
}

export const BASED_ON =
  "What you read before you edited it. Only your differences from it are then applied, so that others' changes stand. An entry that both have changed is a CONFLICT."

export const BudgetInput = builder.inputType('BudgetInput', {
  description: 'Limits on totals. Reaching one pauses the work and asks people. An absent one is no limit.',
  fields: (t) => ({
    cost: t.float({ description: LIMIT.cost }),
    tokens: t.float({ description: LIMIT.tokens }),
    steps: t.int({ description: LIMIT.steps }),
    threads: t.int({ description: LIMIT.threads }),
  }),
})

export const TaskInput = builder.inputType('TaskInput', {
  description: 'Work for one child. Name a child, a capability, or both.',
  fields: (t) => ({
    child: t.string({
      description:
        'Who does it. Absent: the holder of the capability with the fewest active threads, online ones first.',
    }),
    capability: t.string({
      description: 'What the child must be able to do. An agent with grants must name one of them.',
    }),
    arguments: t.field({ description: "Checked against the capability's inputSchema.", type: 'JSON' }),
    content: t.string({ description: 'The task. Its first line is the title.', required: true }),
    files: t.stringList({ description: "Relative paths that stay inside the agents' working directory." }),
    topics: t.stringList({
      description: 'Such as security or legal. The workspace may require a consultant for each.',
    }),
    maxQuestions: t.int({
      description: 'How many questions the child may ask: 5 unless set, and 0 for a fire-and-forget job.',
    }),
    idleTimeoutSeconds: t.float({ description: 'How long the child may be idle: 30 minutes unless set.' }),
    timeoutSeconds: t.float({ description: 'How long it may take in any case: 24 hours unless set.' }),
    retries: t.int({ description: 'How many more attempts follow those that fail or go idle, after a growing pause.' }),
    reviewers: t.stringList({ description: 'Agents or people who must accept the result, in this order.' }),
    maxRounds: t.int({ description: 'How often agents may send the work back before people decide: 3 unless told.' }),
    outputSchema: t.field({ description: 'A JSON Schema. The result must be JSON that fits it.', type: 'JSON' }),
    budget: t.field({ description: 'Limits on it and all that is split from it.', type: BudgetInput }),
    metadata: t.field({ description: 'Your own data, kept with the thread and its DELEGATION.', type: 'JSON' }),
    attachments: t.field({ description: 'Files for the DELEGATION.', type: [AttachmentInput] }),
  }),
})
