// What the `parley` process does when its terminal goes away.
import { closeSync } from 'node:fs'
import { isatty } from 'node:tty'

const terminals = [0, 1, 2].filter((descriptor) => isatty(descriptor))

/**
 * The signals that stop a command. `nohup` has its command ignore SIGHUP, but Node undoes that as it starts. What is
 * left to go by is that `nohup` takes the standard streams off the terminal, on macOS and the BSDs all but the input.
 */
export const STOP_SIGNALS: NodeJS.Signals[] = terminals.some((stream) => stream > 0 || process.platform === 'linux')
  ? ['SIGINT', 'SIGTERM', 'SIGHUP']
  : ['SIGINT', 'SIGTERM']

export function prepareForHangup(): void {
  if (!STOP_SIGNALS.includes('SIGHUP')) process.on('SIGHUP', () => {})
  // As it exits, Node restores the settings of each terminal that is still open, and aborts if that one is dead.
  process.on('exit', () => {
    for (const descriptor of terminals) if (!isatty(descriptor)) closeSync(descriptor)
  })
}
