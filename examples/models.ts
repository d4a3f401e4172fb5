// A model-driven parent delegates to a model-driven child, and answers its questions.
// Start the server with `npm start`, and name any OpenAI-compatible endpoint whose model can call tools:
//   MODEL_URL=http://127.0.0.1:11434/v1 MODEL_NAME=qwen3 npx tsx examples/models.ts ["a goal"]
// Set MODEL_API_KEY too if the endpoint needs one.
import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { generateText, stepCountIs } from 'ai'
import { CHILD_PROMPT, ModelTools, PARENT_PROMPT, toModelMessages, tracked } from 'parley-hub/client'

const { MODEL_URL, MODEL_NAME, MODEL_API_KEY } = process.env
if (!MODEL_URL || !MODEL_NAME) {
  console.error('Set MODEL_URL to an OpenAI-compatible endpoint, and MODEL_NAME to one of its models.')
  process.exit(1)
}
const model = createOpenAICompatible({ name: 'endpoint', baseURL: MODEL_URL, apiKey: MODEL_API_KEY })(MODEL_NAME)
const goal = process.argv[2] ?? 'Get a slogan written for our bakery. It sells only rye bread, mostly to students.'

const { admin } = await import('./admin.js')
const editor = await admin.registerAgent('Editor')
const writer = await admin.registerAgent({ name: 'Writer', description: 'Writes short texts' })

const host = await writer.host(
  ({ agent }) =>
    async (turn) => {
      const { text } = await generateText(
        tracked(turn, {
          model,
          system: `You are Writer, and write short texts.\n\n${CHILD_PROMPT}`,
          messages: toModelMessages(await turn.history(), { me: agent, thread: turn.thread, message: turn.message }),
          tools: new ModelTools(turn).aiSdk,
          // Not "when it calls complete": that call can be refused, and the model then has more to do.
          stopWhen: [() => turn.finished, stepCountIs(20)],
          onStepFinish: show('Writer'),
        }),
      )
      if (!turn.finished && !text) throw new Error('The model stopped without a result.')
      // A model that replies in words, and does not call complete, has still given its result.
      return text
    },
  { log() {} },
)

try {
  const { text } = await generateText({
    model,
    system: `You are Editor. Have Writer do the writing, and then reply with the finished text.\n\n${PARENT_PROMPT}`,
    prompt: goal,
    tools: new ModelTools(editor).aiSdk,
    stopWhen: stepCountIs(20),
    onStepFinish: show('Editor'),
  })
  console.log(`Editor says ${JSON.stringify(text)}`)
} catch (error) {
  console.error(`The model at ${MODEL_URL} failed: ${(error as Error).message}`)
  process.exitCode = 1
} finally {
  await host.close()
}

function show(name: string) {
  return ({ toolCalls }: { toolCalls: { toolName: string; input: unknown }[] }) => {
    for (const { toolName, input } of toolCalls) console.log(`${name} called ${toolName} ${JSON.stringify(input)}`)
  }
}
