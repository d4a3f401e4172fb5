import { Paperclip, X } from 'lucide-react'
import { useRef, type ReactNode } from 'react'
import type { AttachmentInput } from '../generated/operations'

function encodeFile(file: File): Promise<AttachmentInput> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.onerror = () => reject(new Error(`${file.name} could not be read. Attach it again.`))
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

export function encodeFiles(files: File[]): Promise<AttachmentInput[]> {
  return Promise.all(files.map(encodeFile))
}

export function Uploads({ files, onChange }: { files: File[]; onChange(files: File[]): void }): ReactNode {
  const input = useRef<HTMLInputElement>(null)
  return (
    <div className="row wrap">
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          onChange([...files, ...(target.files ?? [])])
          target.value = ''
        }}
      />
      <button
        type="button"
        className="button icon"
        aria-label="Attach files"
        title="Attach files"
        onClick={() => input.current?.click()}
      >
        <Paperclip />
      </button>
      {files.map((file, i) => (
        <button
          key={i}
          type="button"
          className="chip"
          aria-label={`Remove ${file.name}`}
          onClick={() => onChange(files.toSpliced(i, 1))}
        >
          <bdi className="clip">{file.name}</bdi> <X />
        </button>
      ))}
    </div>
  )
}
