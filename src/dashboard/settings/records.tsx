import type { ReactNode } from 'react'
import { ExportButton, LEFT_OUT } from '../records/export'
import { Import } from '../records/import'
import { Section } from '../ui/page'

export function Records(): ReactNode {
  return (
    <>
      <Import />
      <Section title="Export">
        <div className="card row">
          <p className="what muted">
            The workspace's actors, threads and consultations, as a file that imports again or as a transcript.{' '}
            {LEFT_OUT}
          </p>
          <ExportButton what="workspace" of={{}} className="button" />
        </div>
      </Section>
    </>
  )
}
