import { Refusal } from '../../base/errors.js'
import type { Maybe } from '../input.js'
import type { Operation } from '../operation.js'

export interface ImportInput {
  records: NonNullable<unknown>[]
  dryRun?: Maybe<boolean>
}

export interface Outcome {
  index: number
  status: 'LOADED' | 'PRESENT' | 'SKIPPED'
  reason: string | null
  id: string | null
  createdActors: string[]
  provides: string[]
  needs: string | null
}

export const importRecords: Operation<ImportInput, { outcomes: Outcome[] }> = () =>
  Promise.reject(new Refusal('INTERNAL', 'This server cannot import yet.'))
