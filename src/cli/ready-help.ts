// The list of commands comes from their definitions, which take longer to load than Node does. So the build prints it once.
const WIDTH = 80

/** Says whether the arguments ask for that list alone, and it was printed. Any fault is left to the whole program to report. */
export function printReadyHelp(args: string[]): boolean {
  if (args.length !== 1 || !['--help', '-h'].includes(args[0]!)) return false
  // An import would load all that the module can do, such as streams.
  const { fstatSync, readFileSync, writeFileSync } = process.getBuiltinModule('node:fs')
  try {
    if (fstatSync(1).isCharacterDevice() && process.stdout.columns < WIDTH) return false
    writeFileSync(1, readFileSync(new URL('help.txt', import.meta.url)))
    return true
  } catch {
    return false
  }
}
