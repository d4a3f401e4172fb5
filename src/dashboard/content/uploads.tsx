import { Paperclip, X } from 'lucide-react'
import { useRef, type ReactNode } from 'react'
import { dropFile, keepFile, readFile, readUnsent, useUnsent, writeUnsent, type UnsentFile } from '../api/unsent'
import type { AttachmentInput } from '../generated/operations'

async function encodeFile(unsent: UnsentFile): Promise<AttachmentInput> {
  const file = await readFile(unsent)
  const lost = new Error(`${unsent.name} could not be read. Attach it again.`)
  if (!file) throw lost
  return new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.onerror = () => reject(lost)
    reader.onload = () => {
      const url = reader.result as string
      resolve({
        name: file.name,
        contentType: file.type || undefined,
        base64: url.includes(',') ? url.slice(url.lastIndexOf(',') + 1) : '',
      })
    }
    reader.readAsDataURL(file)
  })
}

function filesOf(draft: string): UnsentFile[] {
  return readUnsent(`${draft}/files`) ?? []
}

export function encodeFiles(draft: string): Promise<AttachmentInput[]> {
  return Promise.all(filesOf(draft).map(encodeFile))
}

export function attach(draft: string, files: FileList | null): void {
  if (files?.length) writeUnsent(`${draft}/files`, [...filesOf(draft), ...[...files].map(keepFile)])
}

export function useFiles(draft: string): [UnsentFile[], (files: UnsentFile[]) => void] {
  return useUnsent<UnsentFile[]>(`${draft}/files`, [])
}

export function Uploads({ draft, disabled }: { draft: string; disabled: boolean }): ReactNode {
  const [files, setFiles] = useFiles(draft)
  const input = useRef<HTMLInputElement>(null)
  return (
    <div className="row wrap">
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          attach(draft, target.files)
          target.value = ''
        }}
      />
      <button
        type="button"
        className="button icon"
        aria-label="Attach files"
        title="Attach files"
        disabled={disabled}
        onClick={() => input.current?.click()}
      >
        <Paperclip />
      </button>
      {files.map((file, i) => (
        <button
          key={file.id}
          type="button"
          className="chip"
          aria-label={`Remove ${file.name}`}
          disabled={disabled}
          onClick={() => {
            dropFile(file)
            setFiles(files.toSpliced(i, 1))
          }}
        >
          <bdi className="clip">{file.name}</bdi> <X />
        </button>
      ))}
    </div>
  )
}
