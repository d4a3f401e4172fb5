import { useMutation } from '@tanstack/react-query'
import { Download } from 'lucide-react'
import type { ReactNode } from 'react'
import { csvOf, readReport, type Report } from '../../client/reports/analytics.js'
import { request } from '../api/request'
import { useScope } from './scope'

/** Saves all of a breakdown, however much of it is on screen. */
export function CsvButton({ by }: { by: Report['by'] }): ReactNode {
  const scope = useScope()
  const { mutate, isPending, error } = useMutation({
    async mutationFn() {
      const csv = csvOf(await readReport(request, by, scope))
      const href = URL.createObjectURL(new Blob([csv], { type: 'text/csv;charset=utf-8' }))
      Object.assign(document.createElement('a'), { href, download: `parley-analytics-by-${by}.csv` }).click()
      setTimeout(() => URL.revokeObjectURL(href), 10_000)
    },
  })
  return (
    <>
      {error && (
        <span className="problem" role="alert">
          {error.message}
        </span>
      )}
      <button
        className="button quiet"
        aria-label={`Download CSV by ${by}`}
        aria-busy={isPending}
        onClick={() => isPending || mutate()}
      >
        <Download /> CSV
      </button>
    </>
  )
}
