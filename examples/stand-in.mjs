// Stands in for a coding agent, so that a team can run with no model. It writes notes instead of code.
// As for any program, the task is its input, and its output is the result.
import { appendFileSync, mkdirSync, readFileSync } from 'node:fs'
import { text } from 'node:stream/consumers'

const task = (await text(process.stdin)).trim()
const { outputSchema } = JSON.parse(readFileSync(process.env.PARLEY_TASK_FILE, 'utf8'))
const lastLine = task.split('\n').at(-1)
const subject = lastLine.replace(/^.*?: /, '')
const nameOf = (words) => (words.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['note']).join('-').slice(0, 60)

/** It agrees with everything, and plans by splitting a goal at each "and". */
function fit({ type, properties = {} }) {
  if (type === 'boolean') return true
  if (type === 'string') return subject
  if (type === 'array') return [...new Map(subject.split(/,? and /).map((part) => [nameOf(part), part])).values()]
  return Object.fromEntries(Object.entries(properties).map(([name, schema]) => [name, fit(schema)]))
}

if (process.env.PARLEY_REVIEW_OF) console.log('Accepted unread, since a stand-in cannot judge.')
else if (outputSchema) console.log(JSON.stringify(fit(outputSchema)))
else if (/change no file/i.test(task)) console.log(subject)
else {
  const file = `stand-in-notes/${nameOf(lastLine)}.md`
  mkdirSync('stand-in-notes', { recursive: true })
  appendFileSync(file, `To do: ${lastLine}\n`)
  console.log(`Wrote ${file}.`)
}
