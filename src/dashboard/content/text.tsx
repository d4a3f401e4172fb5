import { ImageOff } from 'lucide-react'
import { memo, useState, type ReactNode } from 'react'
import Markdown, { type Components, type Options } from 'react-markdown'
import remarkGfm from 'remark-gfm'
import type { WhoFragment } from '../generated/operations'
import { useSought } from '../search/sought'
import { Boundary } from '../ui/page'
import { Code, looksLikeDiff } from './code'
import { keepLiterals } from './literals'

/** A longer text shows its start until asked. */
const FOLDED = 4000
/** Parsing can take time by the square of the length, so a longer one stays plain. */
const MAX_MARKDOWN = 100_000
/** Most lines between agents have none of these, and need no parser. */
const MARKUP = /[`*_~[<|#>\\&@]|:\/\/|www\.|^\s*([-+=]|\d+[.)])|^( {4}|\t)/m
/** Long runs of nesting marks are what is slow, and mean nothing. */
const NESTING = /(?:[>[*_] ?){100}|(?:[-+] ){100}/
/** Markdown does not show this, so a text that search found by it is shown as sent. */
const LINK_TARGET = /\]\([^)]{0,2000}\)/g

/** A relative address would lead into the dashboard or the API, which a message has no business with. */
function safeUrl(url: string): string | undefined {
  return /^(https?:\/\/|mailto:)/i.test(url) ? url : undefined
}

function Outward({ href, children }: { href?: string; children?: ReactNode }): ReactNode {
  if (!href) return <span>{children}</span>
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer nofollow">
      {children}
    </a>
  )
}

const COMPONENTS: Components = {
  a: ({ href, children }) => <Outward href={href}>{children}</Outward>,
  // Loading it would tell its host who is reading, and whatever its address was made to carry.
  img: ({ src, alt }) => (
    <Outward href={src}>
      <ImageOff /> {alt || 'Image'} (not loaded)
    </Outward>
  ),
  pre({ node }) {
    const [code] = node?.children ?? []
    if (code?.type !== 'element') return null
    const text = code.children.map((child) => (child.type === 'text' ? child.value : '')).join('')
    return (
      <Code
        text={text.replace(/\n$/, '')}
        language={/language-(\S+)/.exec(String(code.properties.className))?.[1]?.toLowerCase()}
      />
    )
  },
  table: ({ children }) => <table tabIndex={0}>{children}</table>,
  input: ({ checked }) => <input type="checkbox" checked={checked} disabled aria-label={checked ? 'Done' : 'To do'} />,
  h1: 'h3',
  h2: 'h3',
}

const PLUGINS: Options['remarkPlugins'] = [[remarkGfm, { singleTilde: false }], keepLiterals]

const MAX_REMEMBERED = 300
/** A background render starts over whenever a key is pressed, and would otherwise parse everything again. */
const remembered = new Map<string, ReactNode>()

function parse(text: string): ReactNode {
  const nodes =
    remembered.get(text) ??
    Markdown({ children: text, remarkPlugins: PLUGINS, components: COMPONENTS, urlTransform: safeUrl })
  if (text.length <= FOLDED) remembered.set(text, nodes)
  if (remembered.size > MAX_REMEMBERED) remembered.delete(remembered.keys().next().value!)
  return nodes
}

/** A component of its own, so that the boundary catches what parsing throws. */
function Parsed({ text }: { text: string }): ReactNode {
  return parse(text)
}

function Formatted({ text, verbatim }: { text: string; verbatim: boolean }): ReactNode {
  if (looksLikeDiff(text)) return <Code text={text} />
  if (verbatim) return <p className="verbatim">{text.trimEnd()}</p>
  const plain = <p>{text}</p>
  if (text.length > MAX_MARKDOWN || !MARKUP.test(text) || NESTING.test(text)) return plain
  return (
    <Boundary fallback={() => plain}>
      <Parsed text={text} />
    </Boundary>
  )
}

export function isProgram(who: WhoFragment | null | undefined): boolean {
  return who?.__typename === 'Agent' && who.plainText
}

interface TextProps {
  text: string
  /** Who wrote it. */
  by?: WhoFragment | null
  /** Whether it is no Markdown. By default a program's output is none. */
  verbatim?: boolean
  whole?: boolean
}

/** What somebody wrote, as Markdown. HTML in it shows as the text that it is. */
export const Text = memo(function Text({ text, by, verbatim = isProgram(by), whole = false }: TextProps): ReactNode {
  const [open, setOpen] = useState(whole)
  const sought = useSought().filter((word) => text.includes(word))
  const hidden = sought.some((word) => !text.replace(LINK_TARGET, '').includes(word))
  const folded = !open && sought.length === 0 && text.length > FOLDED * 1.25
  if (text.trim() === '') return null
  return (
    <>
      <div className={`prose ${folded ? 'folded' : ''}`} dir="auto">
        {hidden ? <p>{text}</p> : <Formatted text={folded ? text.slice(0, FOLDED) : text} verbatim={verbatim} />}
      </div>
      {folded && (
        <button type="button" className="link" onClick={() => setOpen(true)}>
          Show all {text.length.toLocaleString()} characters
        </button>
      )}
    </>
  )
})
