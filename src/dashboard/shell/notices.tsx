// What concerns every page. Notices lie over it, so that nothing moves under the pointer when one comes or goes.
import { CloudOff, WifiOff } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { retryFailed, useUnshownFailure } from '../api/failures'
import { Overtaken } from '../asks/overtaken'
import { ImportNotice } from '../records/import'

function FailedRead(): ReactNode {
  const error = useUnshownFailure()
  const [busy, setBusy] = useState(false)
  function retry(): void {
    setBusy(true)
    void retryFailed().finally(() => setBusy(false))
  }
  return (
    error && (
      <div className="notice bad" role="alert">
        <CloudOff />
        <span className="what">Part of this page is missing or out of date. {error.message}</span>
        <button className="button" aria-busy={busy} onClick={retry}>
          Retry
        </button>
      </div>
    )
  )
}

export function Notices({ offline }: { offline: boolean }): ReactNode {
  return (
    <div className="notices">
      {offline ? (
        <div className="notice warn" role="status">
          <WifiOff />
          <span className="what">Connection lost. Reconnecting… Nothing will be missed.</span>
        </div>
      ) : (
        <FailedRead />
      )}
      <ImportNotice />
      <Overtaken />
    </div>
  )
}
