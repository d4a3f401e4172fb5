// The admin's client that the examples start from: by PARLEY_TOKEN, or else by what `npm start` saved.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import envPaths from 'env-paths'
import { Parley } from 'parley-hub/client'

function saved(name: string): string | undefined {
  const file = join(process.env.PARLEY_DATA_DIR || envPaths('parley-hub', { suffix: '' }).data, name)
  return existsSync(file) ? readFileSync(file, 'utf8') : undefined
}

const url = process.env.PARLEY_URL || saved('server-url')?.trim()
const isLocal = /^(https?:\/\/)?(localhost|127\.0\.0\.1)(:\d+)?(\/|$)/.test(url ?? 'localhost')
const token = process.env.PARLEY_TOKEN || (isLocal && saved('admin-token')) || 'none-yet'

export const admin = new Parley({ url, token, connectSeconds: 0 })

await admin.me().catch((error: Error) => {
  console.error(error.message)
  process.exit(1)
})
