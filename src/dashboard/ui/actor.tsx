import type { ReactNode } from 'react'
import type { WhoFragment } from '../generated/operations'

type Who = Pick<WhoFragment, '__typename' | 'name'>

/** FNV-1a, so that a name has the same colour everywhere, and similar names do not. */
function hueOf(name: string): number {
  const hash = [...name].reduce((sum, letter) => Math.imul(sum ^ letter.codePointAt(0)!, 0x01000193), 0x811c9dc5)
  return (hash >>> 0) % 360
}

function initials(name: string): string {
  const words = name.match(/\p{L}[\p{L}\p{N}]*/gu) ?? [name]
  return (words.length > 1 ? [words[0]!, words.at(-1)!] : words)
    .map((word) => [...word][0])
    .join('')
    .toUpperCase()
}

/** People are round and solid, and agents square and pale. */
export function Avatar({ who, large = false }: { who: Who; large?: boolean }): ReactNode {
  return (
    <span
      aria-hidden
      className={`avatar ${who.__typename === 'Person' ? 'person' : ''} ${large ? 'large' : ''}`}
      style={{ '--hue': hueOf(who.name) } as object}
      data-initials={large ? initials(who.name) : [...initials(who.name)][0]}
    />
  )
}

/** In `bdi`, so that a right-to-left name cannot reorder the words around it. */
export function Actor({ who }: { who: Who }): ReactNode {
  return (
    <span className="actor" title={`${who.name} (${who.__typename.toLowerCase()})`}>
      <Avatar who={who} />
      <bdi className="clip">{who.name}</bdi>
    </span>
  )
}

export function Between({ from, to, otherwise }: { from: Who; to?: Who | null; otherwise?: string }): ReactNode {
  return (
    <span className="between">
      <Actor who={from} />
      {(to ?? otherwise) && (
        <span className="muted" role="img" aria-label="to">
          →
        </span>
      )}
      {to ? <Actor who={to} /> : otherwise && <span className="muted">{otherwise}</span>}
    </span>
  )
}
