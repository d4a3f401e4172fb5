// The scenarios' agent on the TypeScript SDK. With an agent's name as its argument, it is the parent instead.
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
  const delegation = await parley.delegate({ child: process.argv[2], content: 'paint' })
  console.log(delegation.id)
  console.log(await delegation.result())
} else {
  const host = await parley.host(() => work, { maxInstances: 1, log() {} })
  process.once('SIGTERM', () => host.close())
}
