import { execFile } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { isBuiltin } from 'node:module'
import { dirname, join, resolve } from 'node:path'
import { promisify } from 'node:util'
import ts from 'typescript'
import { expect, onTestFinished, test } from 'vitest'
import { cliOf } from '../support/cli.js'
import { Client } from '../support/client.js'
import { scratchFolder } from '../support/parley.js'

const exec = promisify(execFile)
const TSC = resolve('node_modules/@typescript/native/bin/tsc')

/** The packed package in a project of its own, beside links to its runtime dependencies and to nothing else. */
async function install() {
  const project = scratchFolder()
  const home = join(project, 'node_modules', 'parley-hub')
  mkdirSync(home, { recursive: true })
  await exec('npm', ['pack', '--ignore-scripts', '--offline', '--silent', '--pack-destination', project])
  const tarball = readdirSync(project).find((name) => name.endsWith('.tgz'))
  await exec('tar', ['-xzf', join(project, tarball), '-C', home, '--strip-components=1'])
  const manifest = JSON.parse(readFileSync(join(home, 'package.json'), 'utf8'))
  for (const name of Object.keys(manifest.dependencies)) {
    const link = join(project, 'node_modules', name)
    mkdirSync(dirname(link), { recursive: true })
    symlinkSync(resolve('node_modules', name), link)
  }
  return { project, home, manifest }
}

/** Including what is loaded only for PostgreSQL, traces or single sign-on, which no one run would reach. */
function packagesImported(folder: string) {
  const files = readdirSync(folder, { recursive: true }).filter(
    (file) => /\.(js|d\.ts)$/.test(file) && !file.startsWith('dashboard'),
  )
  const names = files
    .flatMap((file) => ts.preProcessFile(readFileSync(join(folder, file), 'utf8')).importedFiles)
    .map(({ fileName }) => fileName)
    .filter((name) => !/^[.#]/.test(name) && !isBuiltin(name))
  return [...new Set(names.map((name) => /^(@[^/]+\/)?[^/]+/.exec(name)[0]))]
}

/** It ignores the caller's database, takes its approval from `parley answer`, and leaves nothing after Ctrl-C. */
async function seeDemoThrough(command: string) {
  const cwd = scratchFolder()
  const env = { PATH: process.env.PATH, TMPDIR: cwd, DATABASE_URL: 'file:real.db' }
  const demo = exec(command, ['demo', '--pace', '0'], { cwd, env })
  onTestFinished(() => void demo.child.kill('SIGKILL'))
  let output = ''
  for (const stream of [demo.child.stdout, demo.child.stderr]) stream.on('data', (text) => (output += text))
  demo.child.stdin.end()
  await Promise.race([demo, expect.poll(() => output, { timeout: 90_000 }).toContain('parley answer ask_')])

  const [, url, token] = /PARLEY_URL=(\S+) PARLEY_TOKEN=(\S+)/.exec(output)
  const admin = new Client(() => url, token)
  await cliOf(admin).ok('answer', /parley answer (ask_\w+)/.exec(output)[1], '--approve')
  await expect.poll(() => output).toMatch(/ship +SUCCEEDED.*The server is still up/s)
  expect(await cliOf(admin).ok('delegate', 'Coder', 'Paint the shed', '--wait')).toContain('I follow a script')
  demo.child.kill('SIGINT')
  await demo
  expect(readdirSync(cwd)).toEqual([])
}

test(
  'the packed package runs its demo, and gives the SDK with its types, from runtime dependencies alone',
  { timeout: 180_000 },
  async () => {
    const { project, home, manifest } = await install()
    const imported = packagesImported(join(home, 'dist'))
    expect(imported).toContain('openid-client')
    expect(imported.filter((name) => !(name in manifest.dependencies))).toEqual([])
    expect(readdirSync(home, { recursive: true }).filter((file) => /\.(map|inputs)$/.test(file))).toEqual([])

    await seeDemoThrough(join(home, manifest.bin.parley))

    const script = `import { Parley } from 'parley-hub/client'; console.log(new Parley({ url: 'localhost:1', token: 't' }).token)`
    expect((await exec(process.execPath, ['--input-type=module', '-e', script], { cwd: project })).stdout).toBe('t\n')

    const source = join(project, 'agent.mts')
    writeFileSync(
      source,
      `${readFileSync('examples/greeter.js', 'utf8')}// @ts-expect-error\nawait agent.delegate({ content: 1 })\n`,
    )
    for (const [module, moduleResolution] of [
      ['nodenext', 'nodenext'],
      ['esnext', 'bundler'],
    ]) {
      const compilerOptions = { module, moduleResolution, target: 'es2022', strict: true, types: [], noEmit: true }
      writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: [source] }))
      const checked = await exec(TSC, ['--project', project, '--skipDefaultLibCheck']).catch((failure) => failure)
      expect([checked.stdout, checked.code]).toEqual(['', undefined])
    }
  },
)

test("an installation gets the Prisma runtime that the package's clients were generated for", () => {
  const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'))
  const { version } = JSON.parse(readFileSync('node_modules/prisma/package.json', 'utf8'))
  const ranges = Object.entries(dependencies).flatMap(([name, range]) => (name.startsWith('@prisma/') ? [range] : []))
  expect([...new Set(ranges)]).toEqual([version])
})
