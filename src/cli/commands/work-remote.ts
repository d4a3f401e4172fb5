// What `parley work --a2a` hands its tasks to.
import { Option, type Command } from 'commander'
import { NOT_FOR_REMOTE, whyNoAddress } from '../team/remote.js'
import type { Session } from '../session/session.js'
import { EXIT, Exit, usage } from '../terminal/exit.js'
import type { Chosen } from './work-driver.js'

export interface RemoteFlags {
  a2a?: string
  a2aTokenEnv?: string
}

export function addRemoteFlags(command: Command): Command {
  return command
    .addOption(
      new Option('--a2a <url>', 'hand the tasks to a remote A2A agent, and run no program').conflicts([
        'agent',
        'acp',
        ...NOT_FOR_REMOTE,
      ]),
    )
    .option('--a2a-token-env <name>', "the variable that holds that agent's token")
}

export async function chooseRemote(
  { io, signal }: Session,
  { a2a, a2aTokenEnv }: RemoteFlags,
  words: string[],
): Promise<Chosen> {
  if (a2a === undefined) throw usage('--a2a-token-env is for a remote agent, so add --a2a.')
  if (words.length > 0) throw usage('--a2a runs no program, so give none.')
  const mistake = whyNoAddress(a2a)
  if (mistake) throw usage(mistake)
  const token = a2aTokenEnv === undefined ? undefined : (io.env[a2aTokenEnv]?.trim() ?? '')
  // Neither is quoted, since a token may have been given in the place of its name.
  if (token !== undefined && !/^[ -~]+$/.test(token))
    throw usage("The variable for the remote agent's token is not set to one. Give the variable's name, and set it.")

  const [{ explain, findRemote }, { a2aDriver }] = await Promise.all([
    import('../../runner/a2a/remote.js'),
    import('../../runner/a2a/driver.js'),
  ])
  const { client, ...offered } = await findRemote(new URL(a2a), token, signal).catch((error: unknown) => {
    signal.throwIfAborted()
    throw new Exit(EXIT.refused, `The A2A agent at ${a2a} cannot be used. ${explain(error)}`)
  })
  return { driverFor: () => a2aDriver(client, a2a), offered }
}
