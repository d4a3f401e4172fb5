import { expect, test } from 'vitest'
import { Client, refusal } from '../support/client.js'
import { converse, dismiss, invite } from '../support/conversations.js'
import { startParley } from '../support/parley.js'

const MiB = 1024 * 1024

function file(name, data = 'hello', contentType?) {
  return { name, contentType, base64: Buffer.from(data).toString('base64') }
}

function download(client, { url }, method = 'GET') {
  return fetch(client.url() + url, { method, headers: client.headers })
}

async function bytesOf(response) {
  return Buffer.from(await response.arrayBuffer())
}

async function attachmentsIn(client, thread) {
  const { messages } = await client.thread(
    thread,
    'messages { nodes { attachments { id name contentType size url } } }',
  )
  return messages.nodes.flatMap(({ attachments }) => attachments)
}

async function team() {
  const parley = await startParley()
  const [lead, ann, bob] = await parley.admin.agents('Lead', 'Ann', 'Bob')
  const thread = await lead.delegate(ann)
  const send = async (...attachments) => {
    await ann.send(thread, 'CHAT', 'See attached', { attachments })
    return attachmentsIn(lead, thread)
  }
  return { ...parley, lead, ann, bob, thread, send }
}

test('an attachment comes back byte for byte, as a download that a browser will not run or cache', async () => {
  const { restart, lead, send } = await team()
  const everyByte = Buffer.from(Array.from({ length: 256 }, (_, i) => i))
  const [shot, empty] = await send(file('../화면 "1".png', everyByte, 'image/png'), file('empty', ''))
  expect(shot).toMatchObject({ name: '../화면 "1".png', contentType: 'image/png', size: 256 })
  await restart()

  const response = await download(lead, shot)
  expect(await bytesOf(response)).toEqual(everyByte)
  expect(Object.fromEntries(response.headers)).toMatchObject({
    'content-type': 'image/png',
    'content-disposition': "attachment; filename*=UTF-8''.._%ED%99%94%EB%A9%B4%20%221%22.png",
    'content-security-policy': "default-src 'none'; sandbox",
    'x-content-type-options': 'nosniff',
    'cache-control': 'private, no-store',
  })
  expect((await download(lead, shot, 'HEAD')).headers.get('content-length')).toBe('256')
  expect((await download(lead, shot, 'DELETE')).status).toBe(405)
  expect(await (await download(lead, empty)).text()).toBe('')
})

test('only plain images are served as the type that their sender gave', async () => {
  const { lead, send } = await team()
  const [text, bytes] = ['text/plain; charset=utf-8', 'application/octet-stream']
  const types = [
    ['IMAGE/JPEG; q=1', 'image/jpeg'],
    ['text/x-diff', text],
    ['text/html', text],
    ['text/javascript', text],
    ['application/xhtml+xml', text],
    ['image/svg+xml', bytes],
    ['image/png, text/html', bytes],
    ['application/pdf', bytes],
    [undefined, bytes],
  ]
  const attachments = await send(...types.map(([declared]) => file('page', '<script>alert(1)</script>', declared)))

  const served = await Promise.all(attachments.map((attachment) => download(lead, attachment, 'HEAD')))
  expect(served.map(({ headers }) => headers.get('content-type'))).toEqual(types.map(([, safe]) => safe))
})

test('an attachment may be 5 MiB, and a bad one refuses its whole message', async () => {
  const { lead, thread, send } = await team()
  for (const [bad, code] of [
    [file('big', Buffer.alloc(5 * MiB + 1)), 'TOO_LARGE'],
    [{ name: 'a', base64: 'data:text/plain;base64,aGk=' }, 'INVALID_INPUT'],
    [{ name: 'a', base64: 'aGk=aGk=' }, 'INVALID_INPUT'],
    [file(' '), 'INVALID_INPUT'],
    [file('a\r\nx-extra: 1'), 'INVALID_INPUT'],
    [file('a', 'hi', 'text/plain\r\nx-extra: 1'), 'INVALID_INPUT'],
  ])
    expect(await refusal(send(file('fine'), bad))).toMatchObject({ code })
  expect((await lead.thread(thread)).messageCount).toBe(1)

  const data = Buffer.alloc(5 * MiB, 'parley')
  const [full, wrapped] = await send(file('full', data), { name: 'wrapped', base64: 'aGVs\r\nbG8' })
  expect((await bytesOf(await download(lead, full))).equals(data)).toBe(true)
  expect(await (await download(lead, wrapped)).text()).toBe('hello')
})

test('the first message of a delegation or a conversation carries attachments too', async () => {
  const { lead, bob } = await team()
  const input = { attachments: [file('spec.md')] }
  for (const thread of [await lead.delegate(bob, 'Build it', input), await converse(lead, [bob], 'Look', input)])
    expect(await attachmentsIn(bob, thread)).toMatchObject([{ name: 'spec.md', size: 5 }])
})

test('an attachment is exactly as visible as its thread', async () => {
  const { admin, lead, bob, thread, send } = await team()
  const [log] = await send(file('build.log'))
  const statusFor = async (client) => (await download(client, log)).status

  expect(await statusFor(new Client(admin.url, undefined))).toBe(401)
  expect(await statusFor(await admin.workspace('other'))).toBe(404)
  expect(await statusFor(await admin.person('Vera', 'VIEWER'))).toBe(200)
  expect(await statusFor(bob)).toBe(404)
  expect(await bob.query('query ($id: ID!) { node(id: $id) { id } }', log)).toEqual({ node: null })
  await invite(lead, thread, bob)
  expect(await statusFor(bob)).toBe(200)
  await dismiss(lead, thread, bob)
  expect(await statusFor(bob)).toBe(404)
})

test('deleting a thread erases its attachments', async () => {
  const { admin, services, lead, thread, send } = await team()
  const [log] = await send(file('build.log'))
  await lead.close(thread, 'COMPLETED')
  expect((await download(lead, log)).status).toBe(200)

  await lead.mutate('deleteThread', { threadId: thread.id })
  expect((await download(admin, log)).status).toBe(404)
  expect(await services.reader.attachmentBody.count()).toBe(0)
})
