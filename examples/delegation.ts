// A whole delegation between two scripted agents, watched live by a third client.
// Start the server with `npm start`, then run `npm run example`.
import { admin } from './admin.js'

const architect = await admin.registerAgent('Architect')
const dirCode = await admin.registerAgent('Dir-Code')

// The child asks whenever it would otherwise have to guess.
const host = await dirCode.host(
  () => async (task) => {
    const { answer: method } = await task.ask('Passwords or single sign-on?')
    await task.status(`Reading up on ${method}`, { progress: 10 })
    const { answer: provider } = await task.ask('Which provider?')
    await task.status('Writing the form', { progress: 40 })
    await task.status('Writing the callback', { progress: 60 })
    await task.status('Running the tests', { progress: 80 })
    await task.reportError('The client secret is missing.')
    await task.status('The tests pass', { progress: 100 })
    return `The login page uses ${method} through ${provider}.`
  },
  { log() {} },
)

// The parent answers whatever comes up.
const answers = ['single sign-on', 'Keycloak', 'It is in the vault, under login/secret.']
const delegation = await architect.delegate({
  child: 'Dir-Code',
  content: 'Add a login page',
  onQuestion: () => answers.shift(),
})

// The admin watches from the thread's start. The loop ends by itself after the close.
for await (const { message } of admin.follow(delegation.id)) {
  if (!message) continue
  const { sequence, from, type, content } = message
  console.log(`${String(sequence).padStart(2)}  ${from.name.padEnd(9)}  ${type.padEnd(10)}  ${content}`)
}
console.log(`Closed as ${(await delegation.ended()).status}.`)
await host.close()
