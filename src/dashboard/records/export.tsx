import { useMutation } from '@tanstack/react-query'
import { Download } from 'lucide-react'
import { useEffect, useRef, type ReactNode } from 'react'
import type { ExportFormat } from '../../client/connection/export.js'
import { downloadExport } from '../api/request.js'
import { useMe } from '../api/session.js'
import { saveBlob } from '../content/attachments.js'
import { FormDialog, Opener } from '../ui/dialog.js'
import { Field } from '../ui/form.js'

interface Props {
  what: 'thread' | 'run' | 'workspace'
  of: { thread?: string; run?: string }
}

export const LEFT_OUT =
  'An export leaves out tokens, webhooks, workflows, inboxes, deadlines and pauses, and the settings for retention and the quota. A backup keeps those.'

function Export({ what, of, onClose }: Props & { onClose(): void }): ReactNode {
  const { workspace } = useMe()
  const controller = useRef<AbortController>(undefined)
  useEffect(() => () => controller.current?.abort(), [])
  const saving = useMutation({
    async mutationFn(format: ExportFormat) {
      const { signal } = (controller.current = new AbortController())
      const blob = await downloadExport({ ...of, format, signal })
      const subject = (of.thread ?? of.run ?? workspace).replace(/[^\p{L}\p{N}_-]+/gu, '-').slice(0, 80)
      saveBlob(blob, `parley-${subject}.${format === 'markdown' ? 'md' : 'jsonl'}`)
    },
    onSuccess: onClose,
  })
  return (
    <FormDialog
      title={`Export this ${what}`}
      verb={saving.error ? 'Retry' : 'Download'}
      action={{ busy: saving.isPending, error: saving.error }}
      onClose={onClose}
      onSend={(form) => saving.isPending || saving.mutate(form.text('format') as ExportFormat)}
    >
      <Field label="Format">
        <select name="format">
          <option value="jsonl">JSON Lines, which imports again</option>
          <option value="markdown">Markdown, a transcript to read</option>
        </select>
      </Field>
      <p className="small muted">
        {what === 'workspace' ? LEFT_OUT : 'An export leaves out inboxes, deadlines and pauses.'}{' '}
        {what === 'thread' && 'For its sub-threads, export the run.'}
      </p>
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
