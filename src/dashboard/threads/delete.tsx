import type { ReactNode } from 'react'
import { useAction } from '../api/hooks'
import { DeleteThreadDocument } from '../generated/operations'
import { FormDialog } from '../ui/dialog'
import { titleOf } from '../ui/words'

interface Props {
  thread: { id: string; title: string }
  onClose(): void
  onDeleted(): void
  /** What else will follow. */
  children?: ReactNode
}

export function DeleteThread({ thread, onClose, onDeleted, children }: Props): ReactNode {
  const action = useAction(DeleteThreadDocument)
  return (
    <FormDialog
      title="Delete this thread?"
      verb="Delete"
      danger
      action={action}
      onClose={onClose}
      onSend={() => action.run({ threadId: thread.id }, onDeleted)}
    >
      <p>
        The messages, questions and attachments of “<bdi>{titleOf(thread)}</bdi>” are erased for good, and not archived.
        Its sub-threads and the consultations about it stay. {children}
      </p>
    </FormDialog>
  )
}
