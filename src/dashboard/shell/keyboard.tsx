import { Fragment, useEffect, type ReactNode } from 'react'
import { navigate } from 'wouter/use-browser-location'
import { Dialog } from '../ui/dialog'
import { SEND_KEYS } from '../ui/form'

const PLACES: Record<string, [path: string, name: string]> = {
  n: ['/', 'Needs you'],
  t: ['/threads', 'Threads'],
  r: ['/runs', 'Runs'],
  w: ['/workflows', 'Workflows'],
  c: ['/consultations', 'Consultations'],
  a: ['/agents', 'Agents'],
  s: ['/search', 'Search'],
  y: ['/analytics', 'Analytics'],
}

const HELP = [
  ...Object.entries(PLACES).map(([key, [, name]]) => [`g ${key}`, `Go to ${name}`]),
  ['j k', 'Next and previous row'],
  ['↵', 'Open the row'],
  ['u', 'Up to the list'],
  ['r', 'Reply or answer'],
  [SEND_KEYS, 'Send'],
  ['c', 'New thread'],
  ['/', 'Search or filter'],
  ['Esc', 'Leave a field or dialog'],
  ['?', 'These shortcuts'],
] as const

const all = (selector: string, within: ParentNode = document): HTMLElement[] => [
  ...within.querySelectorAll<HTMLElement>(selector),
]
const focusedRow = (): HTMLElement | null | undefined => document.activeElement?.closest<HTMLElement>('[data-row]')

function step(by: number): void {
  const rows = all('[data-row]')
  const at = rows.indexOf(focusedRow()!)
  const next = at < 0 ? rows.find((row) => row.getBoundingClientRect().top > 0) : rows[at + by]
  next?.focus({ preventScroll: true })
  next?.scrollIntoView({ block: 'nearest' })
}

const KEYS: Record<string, () => void> = {
  j: () => step(1),
  k: () => step(-1),
  r: () =>
    (
      focusedRow()?.querySelector<HTMLElement>('[data-reply]') ??
      all('.composer [data-reply]')[0] ??
      all('[data-reply]')[0]
    )?.focus(),
  '/': () => all('[data-search], .toolbar select, .toolbar button')[0]?.focus(),
}

const FIELDS = 'input, textarea, select'

/** When a field goes from under somebody's fingers, the rest of their sentence presses nothing. */
function guardTyping(signal: AbortSignal): void {
  let field: Element | undefined
  const on = (types: string[], listener: (event: Event) => void): void =>
    types.forEach((type) => addEventListener(type, listener, { capture: true, signal }))
  on(['focusin', 'input'], ({ target }) => {
    if (target instanceof Element && target.matches(FIELDS)) field = target
  })
  on(['pointerdown', 'submit', 'pushState', 'popstate'], () => (field = undefined))
  on(['keydown'], (event) => {
    const { key, ctrlKey, metaKey, altKey } = event as KeyboardEvent
    if (key === 'Escape' || key === 'Tab') field = undefined
    if (field?.isConnected !== false || ctrlKey || metaKey || altKey || (key.length > 1 && key !== 'Enter')) return
    event.preventDefault()
    event.stopPropagation()
  })
}

/** Any other key presses the control that claims it with `data-key`, so a shortcut exists only where its control does. */
export function useShortcuts(): void {
  useEffect(() => {
    let going = false
    function onKeyDown(event: KeyboardEvent): void {
      const { key } = event
      const target = event.target as HTMLElement
      if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || document.querySelector('dialog[open]'))
        return
      if (target.matches(FIELDS)) {
        if (key !== 'Escape') return
        target.blur()
        return target.closest<HTMLElement>('[data-row]')?.focus()
      }
      if (key === 'Enter' && target.matches('[data-row]:not(a, summary, .message)'))
        return target.querySelector('a')?.click()
      const place = going ? PLACES[key] : undefined
      going = key === 'g'
      const control = all('[data-key]').find(({ dataset }) => dataset.key === key)
      const act = place ? () => navigate(place[0]) : (KEYS[key] ?? (control && (() => control.click())))
      if (!act) return
      event.preventDefault()
      act()
    }
    const leaving = new AbortController()
    guardTyping(leaving.signal)
    addEventListener('keydown', onKeyDown, leaving)
    return () => leaving.abort()
  }, [])
}

export function Shortcuts({ onClose }: { onClose(): void }): ReactNode {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <dl className="shortcuts">
        {HELP.map(([keys, does]) => (
          <Fragment key={keys}>
            <dt>{does}</dt>
            <dd>
              {keys.split(' ').map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dd>
          </Fragment>
        ))}
      </dl>
    </Dialog>
  )
}
