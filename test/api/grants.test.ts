import { expect, test } from 'vitest'
import { EVENT, refusal } from '../support/client.js'
import { startParley } from '../support/parley.js'
import { able, denialsSeenBy } from '../support/registry.js'
import { completeTask, readStage, startStage, taskOf } from '../support/stages.js'

async function team() {
  const parley = await startParley()
  const { admin } = parley
  const everything = able('read', 'write', 'deploy')
  return {
    ...parley,
    intern: await admin.agent('Intern', { grants: ['read', 'write'] }),
    lead: await admin.agent('Lead', { ...everything, grants: ['READ', 'deploy'] }),
    chief: await admin.agent('Chief', everything),
    worker: await admin.agent('Worker', everything),
  }
}

function ask(parent, child, capability, outer?) {
  return parent.delegate(child, 'Please', { capability }, { outerThreadId: outer?.id })
}

function forbidden(words) {
  return { code: 'FORBIDDEN', message: expect.stringContaining(words) }
}

test('an agent with grants must name one of them in every delegation', async () => {
  const { admin, intern, worker } = await team()

  expect(await ask(intern, worker, 'Write')).toMatchObject({ status: 'ACTIVE' })
  expect(await refusal(ask(intern, worker, 'deploy'))).toMatchObject(forbidden('"deploy" is not granted'))
  expect(await refusal(ask(intern, null, 'deploy'))).toMatchObject(forbidden('"read", "write"'))
  expect(await refusal(intern.delegate(worker))).toMatchObject(forbidden('must name a capability'))
  const mute = await admin.agent('Mute', { grants: [] })
  expect(await refusal(ask(mute, worker, 'read'))).toMatchObject(forbidden('Nothing is granted'))
})

test('grants intersect down a chain, so nobody gains a right by asking somebody else to ask', async () => {
  const { intern, lead, chief, worker } = await team()
  const outer = await ask(intern, lead, 'read')
  const inner = await ask(lead, chief, 'read', outer)

  for (const capability of ['write', 'deploy', undefined])
    expect(await refusal(ask(chief, worker, capability, inner))).toMatchObject(forbidden('Granted here: "READ".'))
  expect(await ask(chief, worker, 'read', inner)).toMatchObject({ status: 'ACTIVE' })
  await lead.close(inner, 'COMPLETED')
  expect(await ask(chief, worker, 'deploy')).toMatchObject({ status: 'ACTIVE' })
})

test('the chain runs through stages', async () => {
  const { intern, lead, chief, worker } = await team()
  const outerThreadId = (await ask(intern, chief, 'read')).id
  const task = (capability) => ({ child: 'Lead', capability })

  expect(await refusal(startStage(chief, 'ship', [task('read'), task('deploy')], { outerThreadId }))).toMatchObject(
    forbidden('tasks[1]'),
  )
  const thread = await taskOf(lead, await startStage(chief, 'study', [task('read')], { outerThreadId }))
  expect(await refusal(ask(lead, worker, 'deploy', thread))).toMatchObject(forbidden('"deploy"'))
  expect(await ask(lead, worker, 'read', thread)).toMatchObject({ status: 'ACTIVE' })
})

test('a grant taken from the top of a chain is gone from the work under way, and from pending stages', async () => {
  const { admin, intern, chief, worker } = await team()
  const outer = await ask(intern, chief, 'read')
  const write = { child: 'Worker', capability: 'write' }
  const first = await startStage(chief, 'draft', [write], { outerThreadId: outer.id })
  const second = await startStage(chief, 'polish', [write, write], {
    outerThreadId: outer.id,
    followsStageId: first.id,
  })

  await admin.agent('Intern', { grants: ['read'] })
  await completeTask(worker, first)

  const reason = expect.stringContaining('"write" is not granted')
  expect(await readStage(chief, second)).toMatchObject({ status: 'FAILED', reason, threads: [] })
  expect(await denialsSeenBy(admin)).toEqual([['Chief', reason]])
  expect(await refusal(ask(chief, worker, 'write', outer))).toMatchObject({ code: 'FORBIDDEN' })
})

test('files are relative paths that stay inside the working directory, with either slash', async () => {
  const { chief, worker } = await team()
  const files = ['src/a.ts', 'src\\b.ts', './c', 'src/../d', '..e', 'f..', '문서/읽기.md', 'my notes.txt', '.']
  expect(await worker.thread(await chief.delegate(worker, 'Edit', { files }), 'files')).toEqual({ files })

  for (const [cause, paths] of Object.entries({
    '".."': ['..', '../secret', '..\\secret', 'a/../../b', 'a\\..\\../b', './/../b', 'a\\b/../..', '.. /b', '../a/b'],
    absolute: ['/secret', '\\secret', '\\\\host\\share', '~/secret', ' /secret'],
    drive: ['C:\\secret', 'c:secret'],
    URL: ['file:///secret', 'file:secret', 'https://example.invalid/a', 's3://bucket/key'],
    empty: ['', ' ', 'a\nb'],
  })) {
    for (const path of paths) {
      expect(await refusal(chief.delegate(worker, 'Edit', { files: ['fine.ts', path] })), path).toMatchObject({
        code: 'INVALID_INPUT',
        message: expect.stringContaining(cause),
      })
    }
  }
  expect(await worker.inbox()).toHaveLength(1)
})

test('people see a denial as it happens although the write failed, and agents never do', async () => {
  const { admin, intern, chief, worker } = await team()
  const viewer = await admin.person('Vera', 'VIEWER')
  const after = await admin.cursor()
  const live = viewer.subscribe(`subscription ($after: Cursor) { events(after: $after) { ${EVENT} } }`, { after })

  const ungranted = await refusal(ask(intern, worker, 'deploy'))
  const escaping = await refusal(chief.delegate(worker, 'Read', { files: ['../secret'] }))
  await refusal(ask(chief, worker, 'fly'))

  expect(await denialsSeenBy(admin)).toEqual([
    ['Intern', ungranted.message],
    ['Chief', escaping.message],
  ])
  await expect.poll(() => live.values.map(({ kind }) => kind)).toEqual(['ACCESS_DENIED', 'ACCESS_DENIED'])
  expect(await intern.events({}, after)).toEqual([])
})

test('repeats of a denial are recorded once a minute for each actor, and a flood of different ones is cut off', async () => {
  const { admin, clock, intern, lead, worker } = await team()
  const deniedActors = async () => (await denialsSeenBy(admin)).map(([name]) => name)

  await Promise.all(Array.from({ length: 10 }, () => refusal(ask(intern, worker, 'fly'))))
  await refusal(ask(lead, worker, 'fly'))
  await clock.advance(59)
  await refusal(ask(intern, worker, 'fly'))
  expect(await deniedActors()).toEqual(['Intern', 'Lead'])

  await clock.advance(1)
  await refusal(ask(intern, worker, 'fly'))
  expect(await deniedActors()).toEqual(['Intern', 'Lead', 'Intern'])

  await Promise.all(Array.from({ length: 30 }, (_, i) => refusal(ask(lead, worker, `guess ${i}`))))
  expect(await deniedActors()).toHaveLength(3 + 20)
})
