// Runs git, with no shell.
import { spawn } from 'node:child_process'
import type { Environment, Place } from '../executable.js'

export class GitError extends Error {}

export interface GitOptions {
  input?: string
  env?: Environment
  /** Output past this is dropped. */
  maxBytes?: number
}

export interface GitResult {
  code: number | null
  stdout: Buffer
  stderr: string
}

/** Git sets these for its hooks and aliases. They would lead every command back to the user's checkout. */
const LOCATION = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|OBJECT_DIRECTORY|NAMESPACE)$/

/** Nobody is there to sign or to mend what a hook refuses, and a task can have changed the hooks. */
const UNATTENDED = [
  'core.hooksPath=/dev/null',
  'core.filesRefLockTimeout=5000',
  'core.fsmonitor=false',
  'core.quotePath=false',
  'core.safecrlf=false',
  'commit.gpgSign=false',
  'gc.auto=0',
  'maintenance.auto=false',
  'rerere.enabled=false',
  'submodule.recurse=false',
].flatMap((setting) => ['-c', setting])

export function withoutLocation(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !LOCATION.test(name)))
}

export class Git {
  /** `attended` is for a command that the user has typed, which keeps the user's hooks, settings and terminal. */
  constructor(
    private readonly place: Place,
    private readonly attended = false,
  ) {}

  at(cwd: string, env: Environment = {}): Git {
    return new Git({ cwd, env: { ...this.place.env, ...env } }, this.attended)
  }

  run(args: string[], { input, env, maxBytes = Infinity }: GitOptions = {}): Promise<GitResult> {
    const { attended, place } = this
    // The Ctrl-C that stops a worker must not stop the commit that saves its work.
    const child = spawn('git', attended ? args : [...UNATTENDED, ...args], {
      cwd: place.cwd,
      env: { ...place.env, ...env },
      detached: !attended && process.platform !== 'win32',
      windowsHide: true,
    })
    const chunks: Buffer[] = []
    let room = maxBytes
    let stderr = ''
    child.stdin.on('error', () => {}).end(input)
    child.stdout.on('data', (chunk: Buffer) => {
      if (room > 0) chunks.push(chunk.subarray(0, room))
      room -= chunk.length
    })
    child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(-4000)))
    return new Promise((resolve, reject) => {
      child.on('error', ({ code }: NodeJS.ErrnoException) =>
        reject(new GitError(`git could not be started in ${place.cwd} (${code}). Is it installed and on the PATH?`)),
      )
      child.on('close', (code) => resolve({ code, stdout: Buffer.concat(chunks), stderr: stderr.trim() }))
    })
  }

  async bytes(args: string[], options?: GitOptions): Promise<Buffer> {
    const result = await this.run(args, options)
    if (result.code !== 0) throw failure(args, result)
    return result.stdout
  }

  async text(args: string[], options?: GitOptions): Promise<string> {
    return (await this.bytes(args, options)).toString().replace(/\n$/, '')
  }

  /** For a command that is given -z. */
  async list(args: string[]): Promise<string[]> {
    return (await this.bytes(args)).toString().split('\0').filter(Boolean)
  }

  /** For a command whose exit code of 1 means "no", which comes back as undefined. */
  async maybe(args: string[]): Promise<string | undefined> {
    const result = await this.run(args)
    if (result.code !== 0 && result.code !== 1) throw failure(args, result)
    return result.code === 0 ? result.stdout.toString().trimEnd() : undefined
  }

  commitOf(name: string): Promise<string | undefined> {
    return this.maybe(['rev-parse', '--quiet', '--verify', `${name}^{commit}`])
  }
}

export function failure([command]: string[], { code, stderr }: GitResult): GitError {
  return new GitError(`git ${command} failed: ${stderr || `it ended with code ${code}.`}`)
}
