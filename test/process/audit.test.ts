import { expect, test } from 'vitest'
import { auditFiles, auditLines } from '../support/audit.js'
import { spawnParley } from '../support/process.js'

test('a server killed while it writes its audit logs leaves no gap, repeat or torn line', async () => {
  const env = { PARLEY_AUDIT_FILE_BYTES: '10000' }
  const first = await spawnParley({ env })
  const { dataDir } = first
  const [architect, coder] = await first.admin.agents('Architect', 'Coder')
  const thread = await architect.delegate(coder)
  const messages = Array(500).fill({ threadId: thread.id, type: 'STATUS', content: 'working' })
  for (let i = 0; i < 2; i++) await coder.mutate('sendMessages', { messages })
  await expect.poll(() => auditFiles(dataDir).length, { interval: 1 }).toBeGreaterThan(2)
  await first.kill('SIGKILL')

  const second = await spawnParley({ cwd: first.cwd, env })
  await coder.via(second).send(thread, 'COMPLETION', 'Done')
  await second.kill('SIGTERM')
  expect(auditLines(dataDir).map(({ sequence }) => sequence)).toEqual(Array.from({ length: 1002 }, (_, i) => i + 1))
})
