import type { Command } from 'commander'
import { newKey } from '../../client/base/keys.js'
import { budgetSyntax, parseBudget } from '../../protocol/budget.js'
import { usage } from '../terminal/exit.js'
import { number, seconds } from '../session/flags.js'
import * as api from '../generated/operations.js'
import type { Io } from '../terminal/io.js'
import { act, commandGroup } from '../session/session.js'
import type { Output } from '../terminal/output.js'

type Workspace = api.WorkspaceDetailsFragment

const CONSULTANT = 'consultant.'
const PRICE = 'price.'

export function addWorkspace(program: Command, io: Io): void {
  const workspace = commandGroup(
    program,
    'workspace',
    "print or change your workspace's settings, or create another",
    'parley workspace set maxQuestions=10 idleTimeoutSeconds=2h',
    'parley workspace set dispatcher=Architect consultant.security=Security',
    'parley workspace set retentionSeconds=90d quotaBytes=10GiB',
    'parley workspace set runBudget=20usd,100threads    # for each new run',
    'parley workspace set price.my-model=3in,15out,0.3cached    # dollars for a million tokens',
    'parley workspace set maxQuestions=    # back to the default',
    'token=$(parley workspace create staging)',
  )

  const show = workspace.command('show', { isDefault: true }).description('print the settings (the default)')
  act(show, io, async (session) => {
    session.print((await session.request(api.ReadWorkspaceDocument, {})).workspace, printWorkspace)
  })

  const set = workspace
    .command('set <name=value...>')
    .description(
      'change settings, the dispatcher, consultant.TOPIC, runBudget or price.MODEL; an empty value resets, as "none" does for runBudget',
    )
  act(set, io, async (session, _flags, pairs: string[]) => {
    const input = changesTo((await session.request(api.ReadWorkspaceDocument, {})).workspace, pairs)
    session.print(
      (await session.request(api.UpdateWorkspaceDocument, { input })).updateWorkspace.workspace,
      printWorkspace,
    )
  })

  const create = workspace.command('create <name>').description("create a workspace, and print its admin's token")
  act(create, io, async (session, _flags, name: string) => {
    const input = { name, idempotencyKey: newKey() }
    const { createWorkspace } = await session.request(api.CreateWorkspaceDocument, { input })
    session.issued(createWorkspace, `The workspace ${createWorkspace.workspace.name} has its own admin.`)
  })
}

function changesTo(current: Workspace, pairs: string[]): api.UpdateWorkspaceInput {
  const settings: Record<string, number | null> = {}
  const requiredConsultants = current.requiredConsultants.map((one) => ({ ...one, agent: one.agent.name }))
  const input: api.UpdateWorkspaceInput = { settings, basedOn: { requiredConsultants, prices: current.prices } }
  for (const pair of pairs) {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? []
    if (name === undefined || value === undefined) throw usage(`Write ${JSON.stringify(pair)} as NAME=VALUE.`)
    if (name === 'dispatcher') {
      input.dispatcher = value || null
    } else if (name.startsWith(CONSULTANT)) {
      const topic = name.slice(CONSULTANT.length)
      const before = input.requiredConsultants ?? requiredConsultants
      const others = before.filter((one) => one.topic.toLowerCase() !== topic.toLowerCase())
      input.requiredConsultants = value ? [...others, { topic, agent: value }] : others
    } else if (name === 'runBudget') {
      input.runBudget = parsed(name, value, parseBudget)
    } else if (name.startsWith(PRICE)) {
      const model = name.slice(PRICE.length)
      const others = (input.prices ?? current.prices).filter((one) => one.model.toLowerCase() !== model.toLowerCase())
      input.prices = value ? [...others, { model, ...parsed(name, value, price) }] : others
    } else if (Object.hasOwn(current.settings, name)) {
      const parse = name.endsWith('Bytes') ? bytes : name.endsWith('Seconds') ? seconds : number(0)
      settings[name] = value ? parsed(name, value, parse) : null
    } else {
      throw usage(`There is no setting ${JSON.stringify(name)}; "parley workspace" lists them.`)
    }
  }
  return input
}

function parsed<Value>(name: string, value: string, parse: (text: string) => Value): Value {
  try {
    return parse(value)
  } catch (error) {
    throw usage(`${name} cannot be ${JSON.stringify(value)}. ${(error as Error).message}`)
  }
}

/** From a number that may end in a unit: KB is 1,000 bytes, and KiB or K is 1,024. */
function bytes(text: string): number {
  const [, amount, prefix = '', unit = ''] =
    /^(\d+\.?\d*|\.\d+) ?(?:([kmgt])(ib|b)?|b)?$/.exec(text.trim().toLowerCase()) ?? []
  if (amount === undefined) throw new Error('It must be a size such as 1000000 (bytes), 500MB or 10GiB.')
  return Math.ceil(Number(amount) * (unit === 'b' ? 1000 : 1024) ** (prefix ? 'kmgt'.indexOf(prefix) + 1 : 0))
}

function price(text: string): Omit<api.PriceInput, 'model'> {
  const [, input, output, cached] =
    /^(\d+(?:\.\d+)?)in,(\d+(?:\.\d+)?)out(?:,(\d+(?:\.\d+)?)cached)?$/.exec(text.toLowerCase().replace(/\s/g, '')) ??
    []
  if (input === undefined)
    throw new Error('It must be dollars for a million tokens, with no "$", such as 3in,15out or 3in,15out,0.3cached.')
  return { input: Number(input), output: Number(output), cached: cached === undefined ? null : Number(cached) }
}

function priceText({ input, output, cached }: Workspace['prices'][number]): string {
  return `${input}in,${output}out${cached == null ? '' : `,${cached}cached`}`
}

function printWorkspace(out: Output, workspace: Workspace): void {
  const { name, dispatcher, requiredConsultants, runBudget, prices, settings } = workspace
  out.fields({
    name,
    dispatcher: dispatcher?.name ?? '(none: escalations go to people)',
    ...Object.fromEntries(requiredConsultants.map(({ topic, agent }) => [CONSULTANT + topic, agent.name])),
    runBudget: budgetSyntax(runBudget),
    ...Object.fromEntries(prices.map((one) => [PRICE + one.model, priceText(one)])),
    ...Object.fromEntries(Object.entries(settings).map(([setting, value]) => [setting, String(value)])),
  })
}
