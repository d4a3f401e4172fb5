import type { Command } from 'commander'
import { examples } from '../session/flags.js'
import { EXIT, Exit } from '../terminal/exit.js'
import type { Io } from '../terminal/io.js'
import { Output } from '../terminal/output.js'

export function addMerge(program: Command, io: Io): void {
  const merge = program
    .command('merge')
    .summary("merge a run's work into your git branch")
    .description(
      "Merge what has landed on a run's branch into the branch that you have checked out. It changes nothing if that would conflict, or overwrite a file that you have not committed. It needs no server.",
    )
    .argument('<run>', "the run's key")
    .option('--json', 'print JSON')
    .addHelpText('after', examples('parley merge login-page'))
  merge.action(async (run: string) => {
    const [{ GitError }, { mergeRun }] = await Promise.all([
      import('../../runner/git/command.js'),
      import('../../runner/git/merge.js'),
    ])
    const merged = await mergeRun(run, io).catch((error: unknown) => {
      throw error instanceof GitError ? new Exit(EXIT.refused, error.message) : error
    })
    const out = new Output(io.stdout, io.env)
    if (merge.optsWithGlobals<{ json?: boolean }>().json) return out.json(merged)
    const { branch, into, files, unlanded } = merged
    const count = files.length === 1 ? '1 file' : `${files.length} files`
    out.line(
      files.length > 0
        ? `Merged ${branch} into ${into}, which changed ${count}.`
        : `${into} already has all that is on ${branch}.`,
    )
    for (const one of unlanded) out.line(`The work on ${one} has not landed, and was left out.`)
  })
}
