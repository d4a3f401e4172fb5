// A child's word on its own task.
import type { Command } from 'commander'
import { Work } from '../../client/actions/work.js'
import { examples, number, texts } from '../session/flags.js'
import { attachmentsFrom, textFrom } from '../session/input.js'
import type { Io } from '../terminal/io.js'
import { act, type Session } from '../session/session.js'

interface Flags {
  thread?: string
  progress?: number
  attach?: string[]
  uncertainty?: number
  keepOpen?: boolean
  final?: boolean
}

export function addReporting(program: Command, io: Io): void {
  const reporting = (name: string, description: string, what: string, example: string): Command =>
    program
      .command(name)
      .description(description)
      .argument('[text...]', `${what} (default: standard input)`)
      .option('--thread <id>', 'the task (default: PARLEY_THREAD_ID)')
      .addHelpText('after', examples(example))

  const status = reporting('status', 'report progress', 'the status', 'parley status "Running the tests" --progress 80')
  status.option('-p, --progress <0-100>', 'how far along the task is; then the text may be left out', number(0, 100))
  act(status, io, (session, flags: Flags, words: string[]) =>
    report(session, flags, async (work) => {
      const bare = words.length === 0 && flags.progress !== undefined
      await work.status(bare ? '' : await textFrom(session, words, 'the status'), { progress: flags.progress })
    }),
  )

  const complete = reporting('complete', 'finish the task', 'the result', 'parley complete --thread thr_… < report.md')
    .option('--attach <file>', 'a file to send along (repeatable)', texts)
    .option('--uncertainty <0-1>', 'how unsure you are of the result', number(0, 1))
    .option('--keep-open', 'leave the closing to the parent, who may send the work back')
  act(complete, io, (session, flags: Flags, words: string[]) =>
    report(session, flags, async (work) => {
      const { uncertainty, keepOpen } = flags
      const attachments = attachmentsFrom(session, flags.attach)
      await work.complete(await textFrom(session, words, 'the result'), { attachments, uncertainty, keepOpen })
    }),
  )

  const fail = reporting('fail', 'give the task up', 'the reason', 'parley fail --thread thr_… "The branch is gone."')
  fail.option('--final', 'do not try it again, even if it has retries left')
  act(fail, io, (session, flags: Flags, words: string[]) =>
    report(session, flags, async (work) =>
      work.fail(await textFrom(session, words, 'the reason'), { final: flags.final }),
    ),
  )
}

/** Silent unless asked for JSON, since inside `parley work` whatever it printed would join the result. */
async function report(session: Session, { thread }: Flags, write: (work: Work) => Promise<void>): Promise<void> {
  const work = new Work(session.parley.connection, session.threadScope(thread))
  await write(work)
  if (session.json) session.out.json(await session.parley.thread(work.threadId, session))
}
