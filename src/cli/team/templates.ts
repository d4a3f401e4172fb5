// The teams that `parley init` writes. The demo runs the first of them with scripted agents.

/** The lines that say what runs an agent, given its place among the team's coding agents and whether it writes code. */
export type Casting = (role: { index: number; writes: boolean }) => string[]

interface Role {
  instructions: string
  writes?: boolean
  more?: string[]
}

function agents(cast: Casting, roles: Record<string, Role>): string {
  const entries = Object.entries(roles).map(([name, { instructions, writes = false, more = [] }], index) =>
    [`  ${name}:`, ...cast({ index, writes }), `instructions: ${instructions}`, ...more].join('\n    '),
  )
  return `agents:\n${entries.join('\n')}`
}

const CODER: Role = {
  instructions: 'Do only your own task, with tests. Others are working on the rest.',
  writes: true,
  more: ['concurrency: 3', 'capabilities: [code]'],
}

const ANNOUNCER = ['command: [cat] # any program: the task is its input, and its output the result']

function feature(cast: Casting, announcer = ANNOUNCER): string {
  return `${agents(cast, {
    Planner: { instructions: 'Split work into small tasks that touch different files. Change no file yourself.' },
    Coder: CODER,
    Reviewer: { instructions: 'Send back only what is wrong or untested. Change no file yourself.' },
  })}
  Announcer:
    ${announcer.join('\n    ')}

workflows:
  feature:
    inputs:
      goal: { description: What to build } # required, since it has no default
      most: { default: 6 }
    budget: { cost: 20, tokens: 5000000, threads: 100 } # at any of these, the run pauses and asks you
    stages:
      plan:
        agent: Planner
        task: 'Split this into at most {{ inputs.most }} tasks: {{ inputs.goal }}'
        outputSchema: { type: array, items: { type: string } } # the result must fit it, and is then its output
      build:
        needs: [plan]
        each: stages.plan.output
        agent: Coder
        task: '{{ item }}'
        retries: 2
        reviewers: [Reviewer]
        maxRounds: 2
      assess:
        needs: [build]
        agents: [Planner, Coder, Reviewer]
        quorum: 2
        task: 'Does the code now do this? Change no file. {{ inputs.goal }}'
      judge:
        needs: [assess]
        agent: Planner
        task: |
          Do these agree that it does?
          {% for one in stages.assess.results %}{{ one.agent }}: {{ one.result }}
          {% endfor %}
        outputSchema: { type: object, required: [agreed], properties: { agreed: { type: boolean } } }
        require: output.agreed # or the stage fails
      ship:
        needs: [judge]
        approval: true
        agent: Announcer
        task: 'Ready to merge: {{ inputs.goal }}'
`
}

/** Three agents answer, and the judge says whether two of them agree, and on what. */
function round(name: string, needs: string | undefined, task: string, agreed: string, type = 'string'): string {
  const value = type === 'array' ? '{ type: array, items: { type: string } }' : '{ type: string }'
  return `      ${name}:${needs ? `\n        needs: [${needs}]` : ''}
        agents: [Analyst, Architect, Critic]
        quorum: 2
        retries: 1
        task: |
          ${task.replaceAll('\n', '\n          ')}
      ${name}_judge:
        needs: [${name}]
        agent: Judge
        retries: 1
        task: |
          Do at least two of these agree? As "consensus", give ${agreed}.
          {% for one in stages.${name}.results %}## {{ one.agent }}
          {{ one.result }}
          {% endfor %}
        outputSchema:
          type: object
          required: [agreed, consensus]
          properties: { agreed: { type: boolean }, consensus: ${value} }
        require: output.agreed`
}

function spec(cast: Casting): string {
  const agreed = (stage: string): string => `{{ stages.${stage}_judge.output.consensus }}`
  const advises = (stance: string): Role => ({ instructions: `${stance} Answer in words, and change no file.` })
  return `${agents(cast, {
    Analyst: advises('Think first of those who will use it.'),
    Architect: advises('Think first of the simplest design that fits this code.'),
    Critic: advises('Think first of what could go wrong.'),
    Judge: advises('Report what the others agree on, and add nothing of your own.'),
    Coder: CODER,
  })}

workflows:
  spec:
    inputs:
      goal: { description: What to build }
    budget: { cost: 50, tokens: 20000000, threads: 150 } # at any of these, the run pauses and asks you
    stages:
${round('specify', undefined, 'Specify this, with its criteria for acceptance: {{ inputs.goal }}', 'the whole specification')}
${round('plan', 'specify_judge', `Plan how to build this:\n${agreed('specify')}`, 'the whole plan')}
${round('tasks', 'plan_judge', `Split this plan into small tasks that touch different files:\n${agreed('plan')}`, 'the tasks')}
${round(
  'implement',
  'tasks_judge',
  `Propose the exact changes for each of these tasks:\n${agreed('tasks')}`,
  'one entry for each task, with all that its coder needs to know',
  'array',
)}
      apply: # only what was agreed is written, so that three versions of one change do not collide
        needs: [implement_judge]
        each: stages.implement_judge.output.consensus
        agent: Coder
        task: '{{ item }}'
        retries: 2
        reviewers: [Critic]
${round(
  'validate',
  'apply',
  `Does the code now meet this specification?\n${agreed('specify')}`,
  'their findings. Set "agreed" only if they agree that the code meets its specification',
)}
`
}

/** Each has one workflow of its own name, which takes the input "goal". */
export const TEMPLATES = { feature, spec }
