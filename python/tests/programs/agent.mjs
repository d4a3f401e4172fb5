// The scenarios' agent on the TypeScript SDK. With a task as its argument, it is the parent instead.
import { Parley } from '../../../dist/client/index.js'

const parley = new Parley()

async function work(task) {
  console.log(`started ${task.content}`)
  if (task.content === 'spend') {
    await task.usage({ cost: 2 })
    console.log('resumed')
  }
  if (task.content === 'hang') {
    await new Promise((resolve) => task.signal.addEventListener('abort', resolve))
    return console.log(`stopped ${task.signal.reason.why}`)
  }
  const { answer } = await task.ask('Which colour?')
  return `Painted ${answer}`
}

if (process.argv[2]) {
  const delegation = await parley.delegate({ child: 'Coder', content: process.argv[2] })
  console.log(delegation.id)
  console.log(await delegation.result().catch((error) => error.message))
} else {
  const host = await parley.host(() => work, { maxInstances: 1, log() {} })
  process.once('SIGTERM', () => host.close())
}
