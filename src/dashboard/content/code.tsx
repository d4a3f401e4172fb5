import { memo, startTransition, useEffect, useState, type ReactNode } from 'react'
import { CopyButton } from '../ui/form'

/** Past this, colouring would hold up the page. */
const MAX_COLOURED = 30_000

export function looksLikeDiff(text: string): boolean {
  return /^(diff --git |--- \S.*\r?\n\+\+\+ |@@ -\d)/.test(text)
}

function kindOfLine(line: string): string | undefined {
  if (/^(diff |index |--- |\+\+\+ )/.test(line)) return 'file'
  return line.startsWith('@@') ? 'hunk' : line.startsWith('+') ? 'added' : line.startsWith('-') ? 'removed' : undefined
}

function Diff({ text }: { text: string }): ReactNode {
  return (
    <code className="diff">
      {text.split('\n').map((line, i) => (
        <span key={i} className={kindOfLine(line)}>
          {line}
          {'\n'}
        </span>
      ))}
    </code>
  )
}

function Coloured({ text, language }: { text: string; language: string }): ReactNode {
  const [colour, setColour] = useState<(language: string, text: string) => ReactNode>()
  useEffect(() => {
    // The grammars are a third of the dashboard's code. Until they load, or if they cannot, the text shows plain.
    import('./highlight').then(({ highlight }) => startTransition(() => setColour(() => highlight))).catch(() => {})
  }, [])
  return <code>{colour ? colour(language, text) : text}</code>
}

export const Code = memo(function Code({ text, language }: { text: string; language?: string }): ReactNode {
  const small = text.length <= MAX_COLOURED
  const diff = language === 'diff' || language === 'patch' || looksLikeDiff(text)
  return (
    <div className="code">
      <pre tabIndex={0}>
        {small && diff ? (
          <Diff text={text} />
        ) : small && language ? (
          <Coloured text={text} language={language} />
        ) : (
          <code>{text}</code>
        )}
      </pre>
      <CopyButton text={text} what="code" />
    </div>
  )
})

export function Json({ title, value }: { title: string; value: unknown }): ReactNode {
  const [open, setOpen] = useState(false)
  if (value == null) return null
  return (
    <details className="fold" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{title}</summary>
      {open && <Code text={JSON.stringify(value, null, 2)} language="json" />}
    </details>
  )
}
