import { useMutation } from '@tanstack/react-query'
import { Download } from 'lucide-react'
import type { ReactNode } from 'react'
import { FormDialog, Opener } from '../ui/dialog'
import { Field } from '../ui/form'

interface Props {
  what: 'thread' | 'run' | 'workspace'
  of: { thread?: string; run?: string }
}

function Export({ what, of, onClose }: Props & { onClose(): void }): ReactNode {
  const saving = useMutation({ mutationFn: (format: string) => save(of, format), onSuccess: onClose })
  return (
    <FormDialog
      title={`Export this ${what}`}
      verb="Download"
      action={{ busy: saving.isPending, error: saving.error }}
      onClose={onClose}
      onSend={(form) => saving.isPending || saving.mutate(form.text('format')!)}
    >
      <Field label="Format">
        <select name="format">
          <option value="jsonl">JSON Lines, which imports again whole</option>
          <option value="markdown">Markdown, a transcript to read</option>
        </select>
      </Field>
    </FormDialog>
  )
}

export function ExportButton({ className = 'button quiet', ...props }: Props & { className?: string }): ReactNode {
  return (
    <Opener className={className} label="Export" dialog={(onClose) => <Export {...props} onClose={onClose} />}>
      <Download /> <span className="wide-only">Export</span>
    </Opener>
  )
}
