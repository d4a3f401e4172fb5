#!/usr/bin/env node
import { printReadyHelp } from './ready-help.js'

const args = process.argv.slice(2)
if (!printReadyHelp(args)) {
  // Before the rest is loaded, since a terminal may close right after it has started the command.
  const { prepareForHangup } = await import('./terminal/hangup.js')
  prepareForHangup()
  const [{ run }, { processIo }] = await Promise.all([import('./program.js'), import('./terminal/io.js')])
  process.exitCode = await run(args, processIo())
}
