// A tool call as a step.
import type { ToolKind } from '@agentclientprotocol/sdk/unstable'
import type { StepReport } from '../../client/actions/steps.js'
import type { StepKind } from '../../client/base/types.js'
import { textAt } from '../loose.js'
import { diffsOf, inputOf, mcpToolOf, outputOf, pathsOf, titleOf, type Call } from './calls.js'

const KINDS: Partial<Record<ToolKind, StepKind>> = {
  read: 'READ',
  edit: 'EDIT',
  delete: 'DELETE',
  move: 'MOVE',
  search: 'SEARCH',
  execute: 'EXECUTE',
  think: 'THINK',
  fetch: 'FETCH',
}
const MAX_FILES = 100
const MAX_PATH_LENGTH = 1000

/** Leaves out the long texts where they are as they were `before`. */
export function stepOf(call: Call, before: Call | undefined): Omit<StepReport, 'key'> {
  const changed = (...fields: (keyof Call)[]): boolean => fields.some((field) => call[field] !== before?.[field])
  // An agent may replace a diff with word of how the edit went.
  const lostDiff = before && diffsOf(before).length > 0 && diffsOf(call).length === 0
  const paths = pathsOf(call).filter((path) => path.length <= MAX_PATH_LENGTH)
  return {
    title: titleOf(call),
    kind: (!mcpToolOf(call) && KINDS[call.kind ?? 'other']) || 'OTHER',
    status: call.status === 'completed' ? 'SUCCEEDED' : call.status === 'failed' ? 'FAILED' : 'RUNNING',
    files: paths.length > 0 ? paths.slice(0, MAX_FILES) : undefined,
    input: changed('rawInput', 'content', 'title') && !lostDiff ? inputOf(call)?.text : undefined,
    output: changed('rawOutput', 'content') ? outputOf(call) : undefined,
  }
}

/** Codex sends a command's output in pieces, and nowhere else. */
export function outputAdded({ _meta }: Call): string | undefined {
  return textAt(_meta, 'terminal_output_delta', 'data') ?? textAt(_meta, 'terminal_output', 'data')
}
