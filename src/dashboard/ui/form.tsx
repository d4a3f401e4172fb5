import { Check, CircleAlert, Copy } from 'lucide-react'
import {
  cloneElement,
  createContext,
  use,
  useEffect,
  useId,
  useState,
  type ComponentProps,
  type ReactElement,
  type ReactNode,
} from 'react'
import { useAgents, usePeople } from '../api/directory'
import { readUnsent, writeUnsent } from '../api/unsent'
import { ReadFailure } from './page'
import { Problem, unitOf } from './problem'

export { Problem }

/** The name of the draft in which a form keeps its fields. */
const DraftContext = createContext<string | undefined>(undefined)

export function Field({
  label,
  hint,
  children,
}: {
  label: string
  hint?: ReactNode
  children: ReactElement<ComponentProps<'input'>>
}): ReactNode {
  const id = useId()
  const draft = use(DraftContext)
  const { name, value } = children.props
  const kept = draft && name && value === undefined && `${draft}/${name}`
  const keeping: ComponentProps<'input'> = kept
    ? {
        defaultValue: readUnsent<string>(kept) ?? children.props.defaultValue,
        onInput: ({ currentTarget }) => writeUnsent(kept, currentTarget.value),
      }
    : {}
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {cloneElement(children, { id, 'aria-describedby': hint ? `${id}-hint` : undefined, ...keeping })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  )
}

/**
 * Its name is the server's, and `unit` is how many of the server's units make one of its own, as 60 for minutes. It has
 * no bounds, since the server knows them.
 */
export function NumberInput({ unit, ...rest }: { unit?: number } & ComponentProps<'input'>): ReactNode {
  return <input type="number" step="any" data-unit={unit} {...rest} />
}

/** A form's fields by name. An empty one is absent. */
export class Entries {
  private readonly data: FormData

  constructor(private readonly form: HTMLFormElement) {
    this.data = new FormData(form)
  }

  text(name: string): string | undefined {
    return (this.data.get(name) as string | null)?.trim() || undefined
  }

  /** In the server's unit. */
  number(name: string): number | undefined {
    const text = this.text(name)
    return text === undefined ? undefined : Number(text) * unitOf(this.form.elements.namedItem(name) as HTMLElement)
  }

  /** From text with commas between. */
  list(name: string): string[] | undefined {
    return this.text(name)
      ?.split(',')
      .map((part) => part.trim())
      .filter(Boolean)
  }
}

interface FormProps extends ComponentProps<'form'> {
  onSend(entries: Entries): void
  /** Each `Field` with a name and no `value` is kept as a part of this draft. */
  draft?: string
}

export function Form({ onSend, draft, ...rest }: FormProps): ReactNode {
  return (
    <DraftContext value={draft}>
      <form
        {...rest}
        // The browser can point at a bad value only if its field is in view.
        onInvalidCapture={({ target }) => (target as Element).closest('details')?.setAttribute('open', '')}
        onSubmit={(event) => {
          event.preventDefault()
          onSend(new Entries(event.currentTarget))
        }}
      />
    </DraftContext>
  )
}

export const SEND_KEYS = /Mac|iPhone|iPad/.test(navigator.userAgent) ? '⌘ ↵' : 'Ctrl ↵'

/** Enter makes a new line, and Ctrl or ⌘ with Enter sends the form. */
export function TextArea(props: ComponentProps<'textarea'>): ReactNode {
  return (
    <textarea
      dir="auto"
      {...props}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey) || event.nativeEvent.isComposing) return
        event.preventDefault()
        event.currentTarget.form?.querySelector<HTMLButtonElement>('button[type=submit]')?.click()
      }}
    />
  )
}

interface ActorSelectProps extends ComponentProps<'select'> {
  /** What choosing nobody is called. */
  none: string
  agentsOnly?: boolean
  except?: readonly (string | undefined)[]
}

export function ActorSelect({ none, agentsOnly = false, except = [], ...rest }: ActorSelectProps): ReactNode {
  const [agents, people] = [useAgents(), usePeople()]
  const missing = [agents, people].find(({ data, error }) => error && !data)
  const names = (actors: { name: string }[] = []): string[] =>
    actors.map(({ name }) => name).filter((name) => !except.includes(name))
  const groups = Object.entries({ Agents: names(agents.data), People: agentsOnly ? [] : names(people.data) })
  const chosen = rest.value as string | undefined
  return (
    <>
      {' '}
      <select {...rest}>
        <option value="">{none}</option>
        {chosen && !groups.some(([, group]) => group.includes(chosen)) && <option value={chosen}>{chosen}</option>}
        {groups.map(
          ([title, group]) =>
            group.length > 0 && (
              <optgroup key={title} label={title}>
                {group.map((name) => (
                  <option key={name} value={name}>
                    {name}
                  </option>
                ))}
              </optgroup>
            ),
        )}
      </select>
      {rest.name && missing && (
        <ReadFailure error={missing.error} what="The names" retry={() => [agents.refetch(), people.refetch()]} />
      )}
    </>
  )
}

/** The clipboard API exists only on HTTPS and localhost. */
async function copy(text: string): Promise<void> {
  if (navigator.clipboard) return navigator.clipboard.writeText(text)
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData('text/plain', text)
    event.preventDefault()
  }
  document.addEventListener('copy', fill)
  const copied = document.execCommand('copy')
  document.removeEventListener('copy', fill)
  if (!copied) throw new Error('The browser refused.')
}

export function CopyButton({ text, what }: { text: string; what: string }): ReactNode {
  const [outcome, setOutcome] = useState<'Copied' | 'Could not copy'>()
  useEffect(() => {
    const timer = outcome && setTimeout(() => setOutcome(undefined), 1500)
    return () => clearTimeout(timer)
  }, [outcome])
  const name = outcome ?? `Copy ${what}`
  return (
    <button
      type="button"
      className="button icon"
      aria-label={name}
      title={name}
      onClick={() =>
        copy(text).then(
          () => setOutcome('Copied'),
          () => setOutcome('Could not copy'),
        )
      }
    >
      {outcome === 'Copied' ? <Check /> : outcome ? <CircleAlert /> : <Copy />}
    </button>
  )
}
