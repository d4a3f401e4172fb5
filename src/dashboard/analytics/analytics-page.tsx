import { lazy, Suspense, type ReactNode } from 'react'
import { Page, Spinner } from '../ui/page'

const Analytics = lazy(() => import('./analytics'))

/** Its charts and operations are fetched only by those who open it. */
export function AnalyticsPage(): ReactNode {
  return (
    <Suspense
      fallback={
        <Page title="Analytics">
          <Spinner />
        </Page>
      }
    >
      <Analytics />
    </Suspense>
  )
}
