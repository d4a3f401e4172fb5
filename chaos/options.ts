import { parseArgs } from 'node:util'
import { missingPrograms } from '../test/support/services.js'

const SIZES = { seed: 1, messages: 100_000, faults: 50, tasks: 10_000, lease: 15 }

const { without, only, ...given } = parseArgs({
  options: Object.fromEntries(
    [...Object.keys(SIZES), 'without', 'only'].map((name) => [name, { type: 'string' } as const]),
  ),
}).values
const sizes = { ...SIZES, ...Object.fromEntries(Object.entries(given).map(([name, text]) => [name, Number(text)])) }

const missing = missingPrograms()
const problem = [
  missing.length > 0 && `The chaos run needs ${missing.join(' and ')} installed.`,
  !Object.values(sizes).every((value) => Number.isInteger(value) && value >= 0) && 'Each size is a whole number.',
  without !== undefined && without !== 'fence' && without !== 'keys' && 'Pass --without fence or --without keys.',
  sizes.tasks > 0 && process.platform !== 'linux' && 'Processes left behind are found only on Linux. Pass --tasks 0.',
].find(Boolean)
if (problem) {
  console.error(problem)
  process.exit(2)
}

/** `without` takes a safeguard out, to show that the run then fails. `only` picks faults by a word. */
export const options = { ...sizes, without, only }
