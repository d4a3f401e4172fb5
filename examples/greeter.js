import { Parley } from 'parley-hub/client'

const agent = new Parley() // reads PARLEY_URL and PARLEY_TOKEN

await agent.host(() => async (task) => {
  const { answer } = await task.ask('In which language?', { choices: ['English', 'French'] })
  await task.status('Finding the words', { progress: 50 })
  const greeting = answer === 'French' ? 'Bonjour' : 'Hello'
  return `${greeting}, ${task.content}!`
})
