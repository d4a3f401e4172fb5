import { execFile } from 'node:child_process'
import { cpSync, readdirSync, readFileSync, realpathSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { scratchFolder } from '../support/parley.js'
import { NO_SETTINGS } from '../support/process.js'

const read = (file: string) => JSON.parse(readFileSync(file, 'utf8'))

test('package.json allows or denies every install script, and a server needs only that of better-sqlite3', () => {
  const { allowScripts } = read('package.json')
  const scripted = Object.entries<{ hasInstallScript; os; dev; devOptional }>(read('package-lock.json').packages)
    // The one for macOS alone comes built.
    .filter(([path, { hasInstallScript, os }]) => path && hasInstallScript && !os)
    .map(([path, { dev, devOptional }]) => ({ name: path.split('node_modules/').at(-1), dev: dev || devOptional }))
  expect(new Set(scripted.map(({ name }) => name))).toEqual(new Set(Object.keys(allowScripts)))
  expect(scripted.filter(({ name, dev }) => !dev && allowScripts[name])).toMatchObject([{ name: 'better-sqlite3' }])
})

test('where that script was not run, the first start says what to allow', async () => {
  const root = scratchFolder()
  for (const part of ['package.json', 'dist', 'prisma']) cpSync(part, join(root, part), { recursive: true })
  const modules = realpathSync('node_modules')
  for (const part of ['package.json', 'lib'])
    cpSync(join(modules, 'better-sqlite3', part), join(root, 'node_modules/better-sqlite3', part), { recursive: true })
  for (const name of readdirSync(modules).filter((name) => name !== 'better-sqlite3'))
    symlinkSync(join(modules, name), join(root, 'node_modules', name))

  const env = { ...process.env, ...NO_SETTINGS, PORT: '0', PARLEY_DATA_DIR: scratchFolder() }
  const start = promisify(execFile)(process.execPath, ['dist/cli/main.js', 'serve'], {
    cwd: root,
    env,
    timeout: 50_000,
  })
  await expect(start).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^[^\n]*"npm install-scripts approve better-sqlite3"[^\n]*\n$/),
  })
})
