import { CircleAlert } from 'lucide-react'
import { useId, useLayoutEffect, useRef, useState, type ReactNode } from 'react'
import { createPortal } from 'react-dom'
import { ParleyError } from '../../protocol/parley-error.js'

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement

export function unitOf(control: HTMLElement): number {
  return Number(control.dataset.unit ?? 1)
}

/** For what a form finds wrong before it sends. */
export function fieldError(field: string, message: string): Error {
  return new ParleyError('INVALID_INPUT', message, { field })
}

/** The server names a field by its path, such as `settings.maxDepth` or `grants[2]`, and a form by the end of that. */
function controlFor(form: HTMLFormElement, field: string): Control | undefined {
  const path = `.${field.replace(/\[\d+]$/, '')}`
  return [...form.querySelectorAll<Control>('.field [name], .setting [name]')].find(({ name }) =>
    path.endsWith(`.${name}`),
  )
}

function labelOf(control: Control | undefined): string | undefined {
  return (control?.labels?.[0]?.textContent ?? control?.ariaLabel)?.replace(' (optional)', '')
}

/** The server's refusal, in the field's own label and unit. */
function reworded({ message, details }: ParleyError, control: Control): string {
  const { field, min = -Infinity, max = Infinity } = details as { field: string; min?: number; max?: number }
  const label = labelOf(control) ?? field
  const unit = unitOf(control)
  const given = Number(control.value) * unit
  if (given > max) return `${label} must be at most ${(Math.floor((100 * max) / unit) / 100).toLocaleString()}.`
  if (given <= 0 && min > 0 && min < 1) return `${label} must be above 0.`
  if (given < min) {
    const least = (min / unit).toLocaleString(undefined, { maximumSignificantDigits: 3, roundingMode: 'ceil' })
    return `${label} must be at least ${least}.`
  }
  if (!message.startsWith(`${field} `)) return message
  // It may name another field, as when one must not be above the other.
  const named = (name: string): string => labelOf(controlFor(control.form!, name))?.toLowerCase() ?? name
  return label + message.slice(field.length).replace(/(?<= )[a-z]+[A-Z]\w+/g, named)
}

interface Failure {
  message: string
}

/** Why a write failed. In a form, the refusal of one field stands beside that field, until it is edited. */
export function Problem({ error }: { error: Failure | null | undefined }): ReactNode {
  const id = useId()
  const own = useRef<HTMLParagraphElement>(null)
  const [moved, setMoved] = useState<{ error: Failure; place?: Element; text?: string }>()
  useLayoutEffect(() => {
    const form = own.current?.closest('form')
    if (!form || !(error instanceof ParleyError) || typeof error.details.field !== 'string') return
    const control = controlFor(form, error.details.field)
    if (!control) return
    setMoved({ error, place: control.closest('.field, .setting')!, text: reworded(error, control) })
    control.closest('details')?.setAttribute('open', '')
    control.setAttribute('aria-invalid', 'true')
    control.setAttribute('aria-errormessage', id)
    control.focus({ preventScroll: true })
    control.scrollIntoView({ block: 'center' })
    function clear(): void {
      control!.removeAttribute('aria-invalid')
      control!.removeAttribute('aria-errormessage')
      form!.removeEventListener('input', onEdit)
    }
    function onEdit({ target }: Event): void {
      if (target !== control) return
      clear()
      // Not during the event, whose new value React has yet to read.
      setTimeout(() => setMoved({ error: error! }))
    }
    form.addEventListener('input', onEdit)
    return clear
  }, [error, id])
  if (!error) return null
  const beside = moved?.error === error ? moved : undefined
  const line = (
    <p ref={own} id={id} className="problem" role="alert">
      <CircleAlert /> {beside?.text ?? error.message}
    </p>
  )
  return beside ? beside.place && createPortal(line, beside.place) : line
}
