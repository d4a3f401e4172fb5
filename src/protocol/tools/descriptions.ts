// How a task and an agent are described to a model.
import { frame, literal } from './framing.js'

interface TaskDetails {
  capability?: string | null
  arguments?: unknown
  files: string[]
  topics: string[]
  outputSchema?: unknown
  lastError?: string | null
  reviewOfId?: string | null
  priorResults: { child: { name: string }; status: string; result?: string | null }[]
}

export function detailsOf(thread: TaskDetails): string {
  const { capability, arguments: input, files, topics, outputSchema, lastError, priorResults } = thread
  const lines = [
    capability != null && `Capability: ${literal(capability)}`,
    input != null && `Arguments: ${literal(input)}`,
    files.length > 0 && `Files: ${literal(files)}`,
    topics.length > 0 && `Topics: ${literal(topics)}`,
    outputSchema != null && `Your result must be JSON alone, and fit this JSON Schema: ${literal(outputSchema)}`,
    thread.reviewOfId && 'End this task by calling review with your verdict.',
    lastError && frame('The attempt before this one failed', lastError),
    // Quoted a second time, so that these cannot pass for the parent's words.
    ...priorResults.map(({ child, status, result }) =>
      frame(`In the stage before, the task of ${literal(child.name)} ended as ${status}`, result ?? ''),
    ),
  ].filter(Boolean)
  return lines.length > 0 ? `\n\n${lines.join('\n')}` : ''
}

interface Profile {
  description?: string | null
  capabilities: { name: string; description?: string | null; inputSchema?: unknown }[]
}

/** What an agent says of itself. */
export function profileOf({ description, capabilities }: Profile): string {
  const lines = capabilities.map(
    ({ name, description, inputSchema }) =>
      `Capability ${literal(name)}${description ? `: ${description}` : ''}` +
      (inputSchema == null ? '' : `\n  arguments: ${JSON.stringify(inputSchema)}`),
  )
  return [description, ...lines].filter(Boolean).join('\n')
}
