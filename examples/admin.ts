// The admin's client that the examples start from: by PARLEY_TOKEN, or else by the token that `npm start` saved.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Parley } from 'parley-hub/client'

const file = join(process.env.PARLEY_DATA_DIR ?? '.parley', 'admin-token')
const isLocal = /^(https?:\/\/)?(localhost|127\.0\.0\.1)(:\d+)?(\/|$)/.test(process.env.PARLEY_URL || 'localhost')
const token = process.env.PARLEY_TOKEN || (isLocal && existsSync(file) ? readFileSync(file, 'utf8') : 'none-yet')

export const admin = new Parley({ token, connectSeconds: 0 })

await admin.me().catch((error: Error) => {
  console.error(error.message)
  process.exit(1)
})
