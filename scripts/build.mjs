// Generates the Prisma clients, compiles the SDK and bundles the command and the dashboard, skipping whichever
// step's inputs are unchanged. --prisma stops after the first, and --tests also compiles the source for the tests.
import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import {
  chmodSync,
  copyFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { createRequire } from 'node:module'
import { delimiter, join, resolve } from 'node:path'

process.chdir(resolve(import.meta.dirname, '..'))
const require = createRequire(import.meta.url)
const PROVIDERS = ['sqlite', 'postgresql']
/** Inside another step's output, which must leave it be. */
const DASHBOARD = join('dist', 'dashboard')

/** @param {string} path @returns {string[]} */
function filesUnder(path) {
  if (!existsSync(path)) return []
  if (!statSync(path).isDirectory()) return [path]
  return readdirSync(path).flatMap((name) => filesUnder(join(path, name)))
}

/** @param {string} output @param {string[]} inputs @param {() => void} make */
function step(output, inputs, make) {
  const hash = createHash('sha256')
  for (const file of inputs.flatMap(filesUnder)) hash.update(file).update(readFileSync(file))
  const digest = hash.digest('hex')
  const stamp = join(output, '.inputs')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return
  console.error(`Building ${output} …`)
  for (const name of existsSync(output) ? readdirSync(output) : [])
    if (join(output, name) !== DASHBOARD) rmSync(join(output, name), { recursive: true, force: true })
  make()
  writeFileSync(stamp, digest)
}

/** @param {string} script @param {string[]} args @param {Record<string, string>} [env] */
function run(script, args, env) {
  try {
    return execFileSync(process.execPath, [script, ...args], {
      env: { ...process.env, ...env },
      encoding: 'utf8',
      stdio: 'pipe',
    })
  } catch (error) {
    console.error(error.stdout, error.stderr)
    process.exit(1)
  }
}

const datasources = PROVIDERS.map((provider) => `prisma/${provider}/datasource.prisma`)
step('src/store/generated', ['prisma/models.prisma', ...datasources, 'package-lock.json'], () => {
  for (const provider of PROVIDERS) {
    // A copy, because a symbolic link does not survive a checkout on Windows.
    copyFileSync('prisma/models.prisma', `prisma/${provider}/models.prisma`)
    run(require.resolve('prisma/build/index.js'), ['generate', '--schema', `prisma/${provider}`], {
      // Generating never runs the schema engine, but tries to download it unless this names an executable.
      PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
      CHECKPOINT_DISABLE: '1',
      PATH: resolve('node_modules/.bin') + delimiter + process.env.PATH,
    })
  }
})

if (process.argv.includes('--prisma')) process.exit()

const tsc = join(require.resolve('@typescript/native/package.json'), '../bin/tsc')
const vite = join(require.resolve('vite/package.json'), '../bin/vite.js')
const serverSources = readdirSync('src').flatMap((name) => (name === 'dashboard' ? [] : join('src', name)))
const settings = ['tsconfig.json', 'scripts/build.mjs', 'scripts/vite.command.js', 'package.json', 'package-lock.json']
step('dist', [...serverSources, ...settings], () => {
  run(vite, ['build', '--config', 'scripts/vite.command.js'])
  chmodSync('dist/cli/main.js', 0o755)
  writeFileSync('dist/cli/help.txt', run('dist/cli/main.js', ['help']))
  // The SDK is all that can be imported from the package. It has no sources for maps to point at, and bundlers warn of such maps.
  run(tsc, ['-p', 'src/client', '--noCheck', '--sourceMap', 'false'])
})

step(
  DASHBOARD,
  ['src/dashboard', 'src/client', 'src/import', 'src/protocol', 'scripts/vite.config.js', 'package-lock.json'],
  () => {
    run(vite, ['build', '--config', 'scripts/vite.config.js'], { NODE_ENV: 'production' })
  },
)

if (process.argv.includes('--tests'))
  step('.compiled', [...serverSources, ...settings], () => run(tsc, ['--noCheck', '--outDir', '.compiled']))
