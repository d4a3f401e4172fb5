import { cliOf } from './cli.js'
import { scratchFolder, startParley } from './parley.js'

/** An agent named Worker that runs this command, or this shell script. */
export async function working(command: string | string[], { flags = [], env = {}, settings = {} } = {}) {
  const { admin, clock } = await startParley(settings)
  const cli = cliOf(admin)
  const cwd = scratchFolder()
  const words = Array.isArray(command) ? command : ['sh', '-c', command]
  const worker = cli(['work', '--as', 'Worker', '--grace', '0.1', ...flags, '--', ...words], { cwd, env })
  await worker.shows('is ready')
  const start = (text = 'Go', task = {}) => admin.delegate({ name: 'Worker' }, text, task)
  const end = async ({ id }) => {
    await cli(['wait', id, '--until-end'])
    return cli.json('show', id)
  }
  return { admin, clock, cli, cwd, worker, start, end, run: async (text, task) => end(await start(text, task)) }
}

/** Shell that waits until the test has made this file. */
export const untilFile = (name: string) => `until [ -e ${name} ]; do sleep 0.02; done`
