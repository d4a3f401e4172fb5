#!/usr/bin/env node
import { processIo } from './terminal/io.js'
import { run } from './program.js'

process.exitCode = await run(process.argv.slice(2), processIo())
