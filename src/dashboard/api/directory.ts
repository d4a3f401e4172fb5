import { AgentsDocument, PeopleDocument, type AgentProfileFragment, type PersonFragment } from '../generated/operations'
import { readAll, useLiveRead, type Loading } from './hooks'

const byName = (a: { name: string }, b: { name: string }): number =>
  a.name.localeCompare(b.name, undefined, { numeric: true })

export function useAgents(pollSeconds?: number): Loading<AgentProfileFragment[]> {
  return useLiveRead(['Agents'], async () => (await readAll(AgentsDocument)).sort(byName), {
    on: ['AGENT_REGISTERED', 'AGENT_UPDATED', 'AGENT_RETIRED', 'CAPABILITIES_CHANGED'],
    pollSeconds,
  })
}

export function usePeople(): Loading<PersonFragment[]> {
  return useLiveRead(['People'], async () => (await readAll(PeopleDocument)).sort(byName), {})
}
