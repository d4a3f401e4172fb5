export type { ToolName } from '../../protocol/tools/definitions.js'
export { toModelMessages, type HistoryOptions, type ModelMessage } from './history.js'
export { CHILD_PROMPT, PARENT_PROMPT } from './prompts.js'
export { ModelTools, type AiSdkTool, type JsonSchemaTool, type ModelToolsOptions } from './tools.js'
