import type { ReactNode } from 'react'
import { useSearchParams } from 'wouter'
import { ActorSelect } from './form'

export interface Filters {
  get(name: string): string | undefined
  /** The parameter in upper case, if it is one of these. A mistyped address then filters nothing. */
  oneOf<Value extends string>(name: string, values: readonly Value[]): Value | undefined
  set(name: string, value: string): void
  /** Absent while nothing is filtered. */
  clear: (() => void) | undefined
}

/** A list's filters live in the URL, so that they can be linked to and gone back to. */
export function useFilters(): Filters {
  const [params, setParams] = useSearchParams()
  return {
    get: (name) => params.get(name) || undefined,
    oneOf: (name, values) => values.find((value) => value === params.get(name)?.toUpperCase()),
    set(name, value) {
      const next = new URLSearchParams(params)
      if (value) next.set(name, value)
      else next.delete(name)
      setParams(next, { replace: true })
    },
    clear: params.size > 0 ? () => setParams({}, { replace: true }) : undefined,
  }
}

interface Choice {
  label: string
  /** Each value, and what it is called. */
  options: Record<string, string>
}

export function Tabs({
  label,
  options,
  value,
  onChange,
}: Choice & { value: string; onChange(value: string): void }): ReactNode {
  return (
    <div className="tabs" role="group" aria-label={label}>
      {Object.entries(options).map(([option, text]) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {text}
        </button>
      ))}
    </div>
  )
}

export function TabFilter({ name, ...choice }: Choice & { name: string }): ReactNode {
  const filters = useFilters()
  return <Tabs {...choice} value={filters.get(name) ?? ''} onChange={(value) => filters.set(name, value)} />
}

export function SelectFilter({ name, label, options }: Choice & { name: string }): ReactNode {
  const filters = useFilters()
  return (
    <label className="filter">
      {label}
      <select value={filters.get(name) ?? ''} onChange={({ target }) => filters.set(name, target.value)}>
        {Object.entries(options).map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  )
}

export function ActorFilter({ name, label }: { name: string; label: string }): ReactNode {
  const filters = useFilters()
  return (
    <label className="filter">
      {label}
      <ActorSelect
        none="anyone"
        value={filters.get(name) ?? ''}
        onChange={({ target }) => filters.set(name, target.value)}
      />
    </label>
  )
}

export function ClearFilters({ quiet = false }: { quiet?: boolean }): ReactNode {
  const { clear } = useFilters()
  return (
    clear && (
      <button className={`button ${quiet ? 'quiet' : ''}`} onClick={clear}>
        {quiet ? 'Clear' : 'Clear filters'}
      </button>
    )
  )
}
