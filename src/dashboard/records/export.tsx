import { useMutation } from '@tanstack/react-query'
import { Download } from 'lucide-react'
import { useEffect, useRef, type ReactNode } from 'react'
import { readExport, type ExportFormat } from '../../client/connection/export.js'
import { useConnection } from '../api/live.js'
import { useMe } from '../api/session.js'
import { saveBlob } from '../content/attachments.js'
import { FormDialog, Opener } from '../ui/dialog.js'
import { Field } from '../ui/form.js'

interface Props {
  what: 'thread' | 'run' | 'workspace'
  of: { thread?: string; run?: string }
}

/** An export that breaks off throws, so no part of one is ever saved as the whole. */
async function blobOf(pieces: AsyncIterable<Uint8Array>): Promise<Blob> {
  // Unlike arrays, blobs can be moved to disk by the browser.
  const parts: Blob[] = []
  for await (const piece of pieces) parts.push(new Blob([piece as Uint8Array<ArrayBuffer>]))
  return new Blob(parts)
}

function Export({ what, of, onClose }: Props & { onClose(): void }): ReactNode {
  const connection = useConnection()
  const { workspace } = useMe()
  const controller = useRef<AbortController>(undefined)
  useEffect(() => () => controller.current?.abort(), [])
  const saving = useMutation({
    async mutationFn(format: ExportFormat) {
      const { signal } = (controller.current = new AbortController())
      const blob = await blobOf(readExport(connection, { ...of, format, signal }))
      const subject = (of.thread ?? of.run ?? workspace).replace(/[^\p{L}\p{N}_-]+/gu, '-').slice(0, 80)
      saveBlob(blob, `parley-${subject}.${format === 'markdown' ? 'md' : 'jsonl'}`)
    },
    onSuccess: onClose,
  })
  return (
    <FormDialog
      title={`Export this ${what}`}
      verb="Download"
      action={{ busy: saving.isPending, error: saving.error }}
      onClose={onClose}
      onSend={(form) => saving.isPending || saving.mutate(form.text('format') as ExportFormat)}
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
