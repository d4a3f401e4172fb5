import { useMutation, useQuery } from '@tanstack/react-query'
import { Download, FileText, Image, Paperclip } from 'lucide-react'
import { useCallback, useState, type ReactNode } from 'react'
import { NOT_TEXT, textOf } from '../../protocol/text.js'
import { formatBytes } from '../../protocol/bytes.js'
import { download } from '../api/request.js'
import type { FileFragment } from '../generated/operations'
import { Problem } from '../ui/form.js'
import { ReadFailure } from '../ui/page.js'
import { Code } from './code.js'

const IMAGE = /^image\/(png|jpeg|gif|webp)(?=\s*(;|$))/i
const TEXT_TYPE = /^text\/|json|xml|yaml/i
const TEXT_NAME = /\.(diff|patch|txt|log|md|json|csv|ya?ml)$/i
const DIFF = /\b(diff|patch)\b/i
const SHOWN_UNASKED_BYTES = 20_000
const MAX_PREVIEW = 200_000

function decode(bytes: Uint8Array): string {
  const text = textOf(bytes)
  if (text === undefined) throw new Error(`This file can only be downloaded, since it ${NOT_TEXT}`)
  return text
}

async function readPreview(file: FileFragment): Promise<Blob | string> {
  const bytes = await download(file)
  // A blob has this page's origin, so it may only be of a type that cannot hold a script.
  const type = IMAGE.exec(file.contentType)?.[0]
  return type ? new Blob([bytes], { type }) : decode(bytes)
}

function Picture({ blob, name }: { blob: Blob; name: string }): ReactNode {
  const show = useCallback(
    (image: HTMLImageElement) => {
      const url = (image.src = URL.createObjectURL(blob))
      return () => URL.revokeObjectURL(url)
    },
    [blob],
  )
  return <img ref={show} alt={name} />
}

function Preview({ file }: { file: FileFragment }): ReactNode {
  const { data, error, refetch } = useQuery({
    queryKey: ['File', file.id],
    queryFn: () => readPreview(file),
    staleTime: Infinity,
  })
  if (data === undefined) return <ReadFailure error={error} what="The file" retry={refetch} />
  if (typeof data !== 'string') return <Picture blob={data} name={file.name} />
  return (
    <>
      <Code text={data.slice(0, MAX_PREVIEW).trimEnd()} language={/\.(\w+)$/.exec(file.name)?.[1]?.toLowerCase()} />
      {data.length > MAX_PREVIEW && <p className="muted note">This is the start. Download it for the rest.</p>}
    </>
  )
}

export function saveBlob(content: BlobPart, name: string): void {
  const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }))
  Object.assign(document.createElement('a'), { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href), 10_000)
}

function Attachment({ file }: { file: FileFragment }): ReactNode {
  const image = IMAGE.test(file.contentType)
  const readable = image || TEXT_TYPE.test(file.contentType) || TEXT_NAME.test(file.name)
  const [open, setOpen] = useState(
    image || (readable && file.size < SHOWN_UNASKED_BYTES && DIFF.test(`${file.name} ${file.contentType}`)),
  )
  const saving = useMutation({ mutationFn: async () => saveBlob(await download(file), file.name) })
  return (
    <div className="attachment">
      <div className="row">
        {image ? <Image /> : readable ? <FileText /> : <Paperclip />}
        <bdi className="clip">{file.name}</bdi>
        <span className="muted nowrap">{formatBytes(file.size)}</span>
        <span className="push" />
        {readable && (
          <button type="button" className="button quiet" aria-expanded={open} onClick={() => setOpen(!open)}>
            {open ? 'Hide' : 'Preview'}
          </button>
        )}
        <button
          type="button"
          className="button icon"
          aria-label={`Download ${file.name}`}
          title="Download"
          onClick={() => saving.mutate()}
        >
          <Download />
        </button>
      </div>
      <Problem error={saving.error} />
      {open && <Preview file={file} />}
    </div>
  )
}

export function Attachments({ files }: { files: readonly FileFragment[] }): ReactNode {
  return files.map((file) => <Attachment key={file.id} file={file} />)
}
