import { expect, test } from 'vitest'
import { question, startTeam } from '../support/asks.js'
import { decide, pauseOf, spend } from '../support/budgets.js'
import { cliOf } from '../support/cli.js'
import { exportRecords, exportText, importRecords } from '../support/records.js'
import { storedRows } from '../support/stored.js'

const notesOf = async (client, thread, args = 'first: 50') =>
  (await client.thread(thread, `notes(${args}) { nodes { text } }`)).notes.nodes.map(({ text }) => text)

test('what is done to a thread leaves a line that names who did it, in show and after an export', async () => {
  const { parley, admin, clock, architect, coder, tester, security, olga } = await startTeam()
  const thread = await architect.delegate(coder, 'Ship it', { budget: { cost: 1 } }, { run: 'release' })
  const threadId = thread.id
  const noted = (text) => expect.poll(async () => (await notesOf(admin, thread)).at(-1)).toBe(text)
  await clock.advance(91)
  await noted('The task stalled: Coder had been quiet for 1m 30s.')
  await olga.mutate('extendThread', { threadId, seconds: 3600, maxQuestions: 9 })
  await architect.mutate('addParticipant', { threadId, name: 'Security' })
  await olga.mutate('removeParticipant', { threadId, name: 'Security' })
  await olga.answer(await question(coder, thread, 'May I deploy?', { needsApproval: true }), '', {
    decision: 'REJECTED',
  })
  const command = await coder.consult(null, 'May I run make?', { threadId, ask: { needsApproval: true } })
  await olga.answer(command, '', { decision: 'APPROVED' })
  await olga.mutate('pause', { run: 'release' })
  await noted('Olga paused the run.')
  await architect.mutate('pause', { threadId })
  await admin.mutate('resume', { threadId })
  await admin.mutate('resume', { run: 'release' })
  await noted('admin resumed the run.')
  await spend(coder, thread, { cost: 1 })
  await decide(olga, await pauseOf(olga, thread))
  await noted('Olga resumed this thread.')
  await olga.mutate('reassignThread', { threadId, child: 'Tester' })
  await architect.mutate('restartThread', { threadId })
  await olga.close(thread, 'FAILED')

  const lines = [
    'The task stalled: Coder had been quiet for 1m 30s.',
    'Olga extended the deadline by 1h, set the idle time-out to 1h 30m and set the limit on questions to 9.',
    'Architect invited Security.',
    'Olga removed Security.',
    'Olga paused the run.',
    'Architect paused this thread.',
    'admin resumed this thread, but another pause still holds the work.',
    'admin resumed the run.',
    'Parley paused this thread, which has reached its budget.',
    'Olga raised the budget to $2.00.',
    'Olga resumed this thread.',
    'Olga reassigned the task from Coder to Tester.',
    'Architect restarted the task.',
    'Olga closed the thread as FAILED.',
  ]
  expect(await notesOf(tester, thread)).toEqual(lines)
  expect(await notesOf(admin, thread, 'last: 2, toMessage: 2')).toEqual(lines.slice(2, 4))
  expect(await security.thread(thread, 'notes { nodes { text } }')).toBeNull()
  expect(await exportText(admin, 'format=markdown')).toMatch(/removed Security[^]*May I deploy[^]*paused the run/)
  expect((await cliOf(admin)(['show', command.id])).stdout).toMatch(/Decided by +Olga/)

  const other = await admin.workspace('other')
  const records = await exportRecords(admin)
  const { id } = (await importRecords(other, records))[records.findIndex(({ record }) => record === 'thread')]
  expect(new Set((await importRecords(other, records)).map(({ status }) => status))).toEqual(new Set(['PRESENT']))
  expect(await notesOf(other, { id })).toEqual(lines)
  for (const shown of [await cliOf(admin)(['show', threadId]), await cliOf(other)(['show', id])]) {
    expect(shown.stdout).toMatch(/Olga removed Security[^]*Olga → Coder +REJECTED[^]*Olga reassigned the task/)
    expect(shown.stdout).toMatch(/Olga → Coder +APPROVED +ask_\w+\n.*May I run make\?/)
  }

  await admin.mutate('deleteThread', { threadId })
  await expect.poll(async () => (await storedRows(parley)).note.length).toBe(lines.length)
})
