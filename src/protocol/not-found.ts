const KINDS = new Map([
  ['thr', 'thread'],
  ['ask', 'ask'],
  ['stg', 'stage'],
  ['msg', 'message'],
  ['att', 'attachment'],
  ['atp', 'attempt'],
  ['brd', 'broadcast'],
  ['inb', 'inbox item'],
  ['tok', 'token'],
  ['whk', 'webhook'],
  ['evt', 'event'],
  ['agt', 'agent'],
  ['per', 'person'],
  ['cap', 'capability'],
  ['clm', 'claim'],
  ['wsp', 'workspace'],
])

const one = (kind: string): string => `${/^[aeiou]/.test(kind) ? 'an' : 'a'} ${kind}`

/** Why an id found no `what`. It goes by the id's form alone, and so gives nothing away about what exists. */
export function whyNotFound(what: string, id: string, quoted: string): string {
  const given = KINDS.get(/^([a-z]{3})_/.exec(id)?.[1] ?? '')
  const [prefix, needed] = [...KINDS].find(([, kind]) => kind === (what === 'task' ? 'thread' : what)) ?? []
  if (!given || !needed || given === needed) return `There is no ${what} ${quoted} that you can see. Check the id.`
  const advice = given === 'stage' && needed === 'thread' ? " Give the id of one of the stage's tasks." : ''
  return `${quoted} is the id of ${one(given)}, and this needs that of ${one(what)} (${prefix}_…).${advice}`
}
