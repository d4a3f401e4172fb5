// The shell commands that only read. Some agents have no other way to look at their own files.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { isOpenIn, mayHoldData, realPathOf } from './paths.js'

const GIT_READERS = ['status', 'diff', 'log', 'show', 'ls-files', 'blame']

/** The flags that each may have. None writes, runs a program, follows links or has a file's name joined to it. */
const FLAGS = new Map(
  Object.entries({
    cat: /^-[AbEnsTv]+$/,
    find: /^-(a|o|not|i?name|i?path|type|(max|min)depth|empty|prune|print)$/,
    git: /^(-[bpsw]+|-[nU]?\d*|--(cached|staged|stat|check|short|branch|porcelain|oneline|name-(only|status))?)$/,
    grep: /^(-[ABCEFHILPcehilmnoqrsvwx\d]+|--((include|exclude|exclude-dir)=.*)?)$/,
    head: /^-[cnq]*\d*$/,
    ls: /^-[1AFRSadhlprt]+$/,
    nl: /^-ba$/,
    pwd: /^-P$/,
    rg: /^(-[ABCFHINPSceghilmnoqstvwx\d]+|--(files|files-with-matches|line-number|no-heading|(glob|type)(=.*)?)?)$/,
    sed: /^-n$/,
    sort: /^-[fhnruV]+$/,
    tail: /^-[cnq]*\+?\d*$/,
    wc: /^-[clmw]+$/,
  }),
)

/** Whether a command that is run in `from` reads nothing but the `own` folders, and does nothing else. */
export function onlyReads([name = '', ...words]: string[], from: string, own: string[]): boolean {
  if (name === 'echo' || name === 'true') return true
  const flags = FLAGS.get(name)
  // Any word may be taken for a path, even one that looks like a pattern or a flag.
  const isFit = (word: string): boolean => {
    const real = realPathOf(word, from)
    if (real === undefined || (word.startsWith('-') && !flags?.test(word))) return false
    return own.some((folder) => isOpenIn(folder, real, 'reading'))
  }
  if (!flags || !words.every(isFit)) return false
  if (name === 'sed') return words[0] === '-n' && /^(\d+(,(\d+|\$))?p;?)+$/.test(words[1] ?? '')
  // With no .git of its own, a folder may be part of a larger repository, or have settings that the agent wrote.
  if (name === 'git') return GIT_READERS.includes(words[0] ?? '') && existsSync(join(from, '.git'))
  return !(name === 'grep' || name === 'rg') || !own.some(mayHoldData)
}
