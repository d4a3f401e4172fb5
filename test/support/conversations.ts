import type { Client } from './client.js'

export async function converse(starter: Client, others: { name: string }[], content = 'Hello', input = {}) {
  const participants = others.map(({ name }) => name)
  return (await starter.mutate('startConversation', { participants, content, ...input }, 'thread { id }')).thread
}

export function invite(host: Client, thread: { id: string }, { name }: { name: string }) {
  return host.mutate('addParticipant', { threadId: thread.id, name })
}

export function dismiss(host: Client, thread: { id: string }, { name }: { name: string }) {
  return host.mutate('removeParticipant', { threadId: thread.id, name }, 'thread { id }')
}
