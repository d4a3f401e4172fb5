import { X } from 'lucide-react'
import { useEffect, useId, useLayoutEffect, useRef, useState, type ReactNode } from 'react'
import { useLocation } from 'wouter'
import { useWatched, Watched } from '../api/stored'
import { Form, Problem, type Entries } from './form'
import { Boundary, pageTitle } from './page'

interface DialogProps {
  title: string
  onClose(): void
  children: ReactNode
}

/** The browser's own modal, which traps focus, closes on Escape, and gives focus back. */
export function Dialog({ title, onClose, children }: DialogProps): ReactNode {
  const ref = useRef<HTMLDialogElement>(null)
  const id = useId()
  const [path] = useLocation()
  const [origin] = useState({ path, title: pageTitle.get() })
  useLayoutEffect(() => {
    const dialog = ref.current!
    dialog.showModal()
    return () => dialog.close()
  }, [])
  return (
    <dialog ref={ref} aria-labelledby={id} onClose={onClose}>
      <h2 id={id}>{title}</h2>
      {path !== origin.path && (
        <p className="small muted origin">
          You opened this on the page “<bdi>{origin.title}</bdi>”.
        </p>
      )}
      {children}
      <button type="button" className="button icon close" aria-label="Close dialog" onClick={onClose}>
        <X />
      </button>
    </dialog>
  )
}

interface FormDialogProps extends DialogProps {
  verb: string
  danger?: boolean
  action: { busy: boolean; error: Error | null }
  onSend(entries: Entries): void
}

export function FormDialog({ verb, danger, action, onSend, children, ...dialog }: FormDialogProps): ReactNode {
  return (
    <Dialog {...dialog}>
      <Form className="stack" onSend={onSend}>
        {children}
        <Problem error={action.error} />
        <div className="row end">
          <button type="button" className="button" onClick={dialog.onClose}>
            Cancel
          </button>
          <button type="submit" className={`button ${danger ? 'danger' : 'primary'}`} aria-busy={action.busy}>
            {verb}
          </button>
        </div>
      </Form>
    </Dialog>
  )
}

interface OpenerProps {
  dialog(onClose: () => void): ReactNode
  className?: string
  label?: string
  children: ReactNode
}

interface Opened {
  opener: string
  dialog: OpenerProps['dialog']
  path: string
  /** Whether it holds something that closing it would lose: what was typed, or the answer to what was sent. */
  used?: boolean
}

const opened = new Watched<Opened[]>([])

function change(opener: string, changes: Partial<Opened>): void {
  if (opened.get().some((one) => one.opener === opener))
    opened.set(opened.get().map((one) => (one.opener === opener ? { ...one, ...changes } : one)))
}

const keepOnly = (stays: (one: Opened) => unknown): void => opened.set(opened.get().filter(stays))

/** Dialogs are drawn here and not by their buttons, so that one outlasts the row or card from which it was opened. */
export function Dialogs(): ReactNode {
  useEffect(() => {
    const leaving = new AbortController()
    const on = (type: string, listener: (event: Event) => void): void => addEventListener(type, listener, leaving)
    // The router raises the first two, for a move that a dialog has made itself. The third is Back.
    for (const type of ['pushState', 'replaceState']) on(type, () => keepOnly(({ path }) => path === location.pathname))
    on('popstate', () => keepOnly(({ used }) => used))
    on('beforeunload', (event) => opened.get().some(({ used }) => used) && event.preventDefault())
    return () => {
      leaving.abort()
      opened.set([])
    }
  }, [])
  return useWatched(opened).map(({ opener, dialog, used }) => {
    const close = (): void => keepOnly((one) => one.opener !== opener)
    const note = used ? undefined : () => change(opener, { used: true })
    return (
      <div key={opener} onChange={note} onSubmit={note}>
        <Boundary
          fallback={(error) => (
            <Dialog title="Something went wrong" onClose={close}>
              <Problem error={error} />
            </Dialog>
          )}
        >
          {dialog(close)}
        </Boundary>
      </div>
    )
  })
}

/** A button that opens a dialog, which starts afresh each time. */
export function Opener({ dialog, className = 'button', label, children }: OpenerProps): ReactNode {
  const opener = useId()
  useEffect(() => change(opener, { dialog }), [opener, dialog])
  function open(): void {
    opened.set([...opened.get().filter((one) => one.opener !== opener), { opener, dialog, path: location.pathname }])
  }
  return (
    <button type="button" className={className} aria-label={label} title={label} aria-haspopup="dialog" onClick={open}>
      {children}
    </button>
  )
}
