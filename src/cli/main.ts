#!/usr/bin/env node
import { prepareForHangup } from './terminal/hangup.js'
import { processIo } from './terminal/io.js'

// Before the rest is loaded, since a terminal may close right after it has started the command.
prepareForHangup()
const { run } = await import('./program.js')
process.exitCode = await run(process.argv.slice(2), processIo())
