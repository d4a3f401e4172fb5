import type { ReactNode } from 'react'
import { forgetUnsent, useUnsent } from '../api/unsent'
import { CopyButton } from './form'

/** In the place of a form that has gone, as when its thread was deleted: what had been typed in it. */
export function Leftover({ draft }: { draft: string }): ReactNode {
  const [text] = useUnsent(draft)
  if (text.trim() === '') return null
  return (
    <div className="dock">
      <div className="column stack tight">
        <textarea readOnly dir="auto" aria-label="Unsent text" value={text} />
        <div className="row">
          <span className="what small muted">You had typed this, and it can no longer be sent here.</span>
          <CopyButton text={text} what="unsent text" />
          <button className="button" onClick={() => forgetUnsent(draft)}>
            Discard
          </button>
        </div>
      </div>
    </div>
  )
}
