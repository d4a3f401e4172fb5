// Moves this process's time of day by the milliseconds in the file CHAOS_CLOCK. Timers run on, as when a clock is set.
import { readFileSync } from 'node:fs'
import { setInterval } from 'node:timers'

const RealDate = Date
let offset = 0
const now = () => RealDate.now() + offset

function read() {
  offset = Number(readFileSync(process.env.CHAOS_CLOCK, 'utf8'))
}
read()
setInterval(read, 100).unref()

globalThis.Date = new Proxy(RealDate, {
  construct: (target, args, made) => Reflect.construct(target, args.length > 0 ? args : [now()], made),
  get: (target, key) => (key === 'now' ? now : target[key]),
})
