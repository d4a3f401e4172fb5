// Loaded into a server. On a signal it collects the garbage, and logs how much of the heap is left.
import process from 'node:process'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'

process.on('SIGUSR2', () => {
  setFlagsFromString('--expose-gc')
  runInNewContext('gc')()
  process.stderr.write(`live heap ${process.memoryUsage().heapUsed}\n`)
})
