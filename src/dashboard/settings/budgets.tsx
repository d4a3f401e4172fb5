import { Pencil, Plus, X } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { limitsText } from '../../protocol/budget.js'
import { useAction, useLive } from '../api/hooks'
import { BudgetDialog, type Limits } from '../budgets/budget'
import { UpdateWorkspaceDocument, WorkspaceSpendingDocument, type PriceInput } from '../generated/operations'
import { FormDialog, Opener } from '../ui/dialog'
import { Field, NumberInput, type Entries } from '../ui/form'
import { LoadedPart, Section } from '../ui/page'

function RunBudget({ budget, onClose }: { budget: Limits; onClose(): void }): ReactNode {
  return (
    <BudgetDialog
      title="Budget of each new run"
      budget={budget}
      action={useAction(UpdateWorkspaceDocument)}
      inputOf={(runBudget, read) => ({ runBudget, basedOn: { runBudget: read } })}
      onClose={onClose}
    >
      Runs that have already begun keep the budget that they have.
    </BudgetDialog>
  )
}

function EditPrice({ onClose, ...given }: { price?: PriceInput; onClose(): void }): ReactNode {
  const [price] = useState(given.price)
  const action = useAction(UpdateWorkspaceDocument)
  function save(form: Entries): void {
    const rates = { input: form.number('input')!, cached: form.number('cached'), output: form.number('output')! }
    const next = { model: form.text('model') ?? '', ...rates }
    action.run({ prices: [next], basedOn: { prices: price ? [price] : [] } }, onClose)
  }
  return (
    <FormDialog
      title={price ? 'Change a price' : 'Add a price'}
      verb="Save price"
      action={action}
      onClose={onClose}
      onSend={save}
    >
      <p>Give US dollars for a million tokens. The price applies to what is reported from now on.</p>
      <Field label="Model" hint="As agents report it.">
        <input name="model" required defaultValue={price?.model} />
      </Field>
      <div className="limits">
        <Field label="Input">
          <NumberInput name="input" required defaultValue={price?.input} />
        </Field>
        <Field label="Output">
          <NumberInput name="output" required defaultValue={price?.output} />
        </Field>
        <Field label="Cached input">
          <NumberInput name="cached" placeholder="As other input" defaultValue={price?.cached ?? ''} />
        </Field>
      </div>
    </FormDialog>
  )
}

function RemovePrice({ price, onClose }: { price: PriceInput; onClose(): void }): ReactNode {
  const action = useAction(UpdateWorkspaceDocument)
  return (
    <FormDialog
      title="Remove this price?"
      verb="Remove"
      danger
      action={action}
      onClose={onClose}
      onSend={() => action.run({ prices: [], basedOn: { prices: [price] } }, onClose)}
    >
      <p>
        From now on <bdi>{price.model}</bdi> is priced by the list that is built in. If that does not have it, its cost
        is unknown.
      </p>
    </FormDialog>
  )
}

function rate(dollars: number): string {
  return dollars.toLocaleString('en-US', { style: 'currency', currency: 'USD', maximumFractionDigits: 9 })
}

function Price({ price }: { price: PriceInput }): ReactNode {
  const { model, input, cached, output } = price
  return (
    <li className="item">
      <div className="what">
        <bdi className="strong">{model}</bdi>
        <div className="small muted">
          {rate(input)} in, {cached != null && `${rate(cached)} cached, `}
          {rate(output)} out, for a million tokens
        </div>
      </div>
      <Opener
        className="button icon"
        label={`Change the price of ${model}`}
        dialog={(onClose) => <EditPrice price={price} onClose={onClose} />}
      >
        <Pencil />
      </Opener>
      <Opener
        className="button icon"
        label={`Remove the price of ${model}`}
        dialog={(onClose) => <RemovePrice price={price} onClose={onClose} />}
      >
        <X />
      </Opener>
    </li>
  )
}

export function BudgetSettings(): ReactNode {
  return (
    <Section title="Budget and prices">
      <LoadedPart from={useLive(WorkspaceSpendingDocument, {}, {})} what="The budget and prices">
        {({ workspace: { runBudget, prices } }) => (
          <ul className="items">
            <li className="item">
              <div className="what">
                <div className="strong">Budget of each new run</div>
                <div className="small muted">{runBudget ? limitsText(runBudget) : 'No limit'}</div>
              </div>
              <Opener dialog={(onClose) => <RunBudget budget={runBudget} onClose={onClose} />}>
                {runBudget ? 'Change budget' : 'Set budget'}
              </Opener>
            </li>
            <li className="item">
              <div className="what">
                <div className="strong">Your own prices</div>
                <div className="small muted">
                  They estimate what an agent reports with no cost, and come before the list that is built in.
                </div>
              </div>
              <Opener dialog={(onClose) => <EditPrice onClose={onClose} />}>
                <Plus /> Add price
              </Opener>
            </li>
            {prices
              .toSorted((a, b) => a.model.localeCompare(b.model))
              .map((price) => (
                <Price key={price.model} price={price} />
              ))}
          </ul>
        )}
      </LoadedPart>
    </Section>
  )
}
