import { X } from 'lucide-react'
import { useId, useLayoutEffect, useRef, useState, type ReactNode } from 'react'
import { Form, Problem, type Entries } from './form'

interface DialogProps {
  title: string
  onClose(): void
  children: ReactNode
}

/** The browser's own modal, which traps focus, closes on Escape, and gives focus back. */
export function Dialog({ title, onClose, children }: DialogProps): ReactNode {
  const ref = useRef<HTMLDialogElement>(null)
  const id = useId()
  useLayoutEffect(() => {
    const dialog = ref.current!
    dialog.showModal()
    return () => dialog.close()
  }, [])
  return (
    <dialog ref={ref} aria-labelledby={id} onClose={onClose}>
      <h2 id={id}>{title}</h2>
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

/** A button that opens a dialog, which starts afresh each time. */
export function Opener({ dialog, className = 'button', label, children }: OpenerProps): ReactNode {
  const [open, setOpen] = useState(false)
  return (
    <>
      <button
        type="button"
        className={className}
        aria-label={label}
        title={label}
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      >
        {children}
      </button>
      {open && dialog(() => setOpen(false))}
    </>
  )
}
