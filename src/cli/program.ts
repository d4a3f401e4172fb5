import { createRequire } from 'node:module'
import { Command, CommanderError } from 'commander'
import { addAgents } from './commands/agents.js'
import { addAnalytics } from './commands/analytics.js'
import { addAnswer, addAsk, addConsulting } from './commands/asks.js'
import { addBackup, addRestore } from './commands/backup.js'
import { addBudgets } from './commands/budgets.js'
import { addDelegate } from './commands/delegate.js'
import { addDelete } from './commands/delete.js'
import { addExport } from './commands/export.js'
import { addGuidance } from './commands/guidance.js'
import { addImport } from './commands/import.js'
import { addInbox } from './commands/inbox.js'
import { addInit } from './commands/init.js'
import { addLogs } from './commands/logs.js'
import { addMerge } from './commands/merge.js'
import { addMove } from './commands/move.js'
import { addPeople } from './commands/people.js'
import { addReporting } from './commands/reporting.js'
import { addReview } from './commands/review.js'
import { addRun, addRuns } from './commands/runs.js'
import { addSearch } from './commands/search.js'
import { addShow } from './commands/show.js'
import { addSteering } from './commands/steering.js'
import { addStorage } from './commands/storage.js'
import { addTail, addThreads } from './commands/threads.js'
import { addTokens } from './commands/tokens.js'
import { addUp } from './commands/up.js'
import { addUsage } from './commands/usage.js'
import { addWait } from './commands/wait.js'
import { addWebhooks } from './commands/webhooks.js'
import { addWhy } from './commands/why.js'
import { addWork } from './commands/work.js'
import { addWorkspace } from './commands/workspace.js'
import { addDemo } from './demo/command.js'
import { failureOf } from './terminal/exit.js'
import { examples } from './session/flags.js'
import { addHelp } from './session/help.js'
import type { Io } from './terminal/io.js'
import { addMcp } from './mcp/command.js'
import { acceptClientFlags, refuseUnusedFlags } from './session/session.js'
import { Output } from './terminal/output.js'

const { version, description } = createRequire(import.meta.url)('../../package.json') as {
  version: string
  description: string
}

const GROUPS = {
  'Give work:': [addDelegate, addRun, addConsulting, addSteering, addBudgets, addMerge],
  'Look:': [addThreads, addRuns, addShow, addTail, addLogs, addWhy, addUsage],
  'Respond:': [addInbox, addWait, addAnswer, addReview],
  'Inside a task:': [addAsk, addGuidance, addReporting],
  'Records:': [addSearch, addAnalytics, addImport, addExport, addStorage, addDelete, addBackup, addRestore, addMove],
  'Manage:': [addAgents, addPeople, addTokens, addWebhooks, addWorkspace],
}

const EPILOGUE = `${examples(
  'parley serve',
  'parley work --as Shouter -- tr a-z A-Z',
  'parley delegate Shouter "hello there" --wait',
)}

Exit codes:
  0 done   1 refused   2 bad usage   3 no server   4 bad token, or not allowed
  5 the task, ask, stage or run did not succeed   6 something needs you first
  124 timed out   127 no such program   130 interrupted`

/** Every command, with its flags and help. The manual's reference is printed from this too. */
export function createProgram(io: Io, serve: Command): Command {
  const err = new Output(io.stderr, io.env)
  const program = new Command('parley')
    .description(description)
    .version(version)
    .exitOverride()
    .enablePositionalOptions()
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .configureOutput({
      writeOut: (text) => io.stdout.write(text),
      writeErr: (text) => err.write(text),
      // It is thrown too, and printed below like any other.
      outputError() {},
    })

  program.commandsGroup('Run:').addCommand(serve.copyInheritedSettings(program))
  addInit(program, io)
  addUp(program, io)
  addDemo(program, io)
  addMcp(program, io)
  addWork(program, io)
  for (const [heading, additions] of Object.entries(GROUPS)) {
    program.commandsGroup(heading)
    for (const add of additions) add(program, io)
  }
  addHelp(program)
  return acceptClientFlags(program, { except: '--data-dir' })
    .hook('preAction', refuseUnusedFlags)
    .addHelpText('after', EPILOGUE)
}

/** Runs the `parley` command with these arguments, and resolves to its exit code. */
export async function run(args: string[], io: Io): Promise<number> {
  const err = new Output(io.stderr, io.env)
  // Its flags are the server's settings, which no other command should have to load.
  const serve = args.includes('serve')
    ? (await import('./commands/serve.js')).serveCommand()
    : new Command('serve').description('run the server')
  const program = createProgram(io, serve)

  try {
    await program.parseAsync(args, { from: 'user' })
    return 0
  } catch (error) {
    const { exitCode, message, code, details } = failureOf(error)
    const own = args.includes('--') ? args.slice(0, args.indexOf('--')) : args
    if (message && own.includes('--json')) err.json({ error: { code, message, ...details } }, { compact: true })
    else err.text(error instanceof CommanderError && message ? `${message}\n${adviceFor(error)}` : message)
    return exitCode
  }
}

function adviceFor({ code, message }: CommanderError): string {
  const mayBeText = code === 'commander.unknownOption' && !message.includes('Did you mean')
  return `See --help for the usage${mayBeText ? ', or put -- before a name or text that starts with a dash' : ''}.`
}
