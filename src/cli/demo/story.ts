// The story as Architect leads it. What the others do with their tasks is in roles.ts.
import type { Parley } from '../../client/parley.js'
import { RUN } from './cast.js'
import { DECISION, TASKS } from './content.js'
import type { Scene } from './roles.js'

/** Resolves to the narrator's last words. */
export async function tellStory(architect: Parley, { beat, narrate }: Scene, signal: AbortSignal): Promise<string> {
  await narrate(
    '1. Three tiers',
    'Architect delegates a feature to Dir-Code, who splits it between Backend and Frontend. A question that Dir-Code cannot answer goes up a tier, and its answer comes back down.',
  )
  const feature = await architect.delegate({
    child: 'Dir-Code',
    capability: 'lead-feature',
    content: TASKS.feature,
    run: RUN,
    signal,
    onQuestion: () => beat(2).then(() => DECISION),
  })
  await feature.result()
  await beat()

  await narrate(
    '4. A pipeline',
    'Architect lays out four stages, and Parley starts each when the one before it succeeds. Verify needs two of its three checks, so one failure does not stop it.',
  )
  const shared = { run: RUN, phase: 'Release 2.4', signal }
  const build = await architect.startStage({
    ...shared,
    name: 'Build',
    tasks: [{ capability: 'ship', child: 'Platform', content: TASKS.build }],
  })
  const verify = await architect.startStage({
    ...shared,
    name: 'Verify',
    follows: build,
    quorum: 2,
    tasks: [
      { capability: 'run-tests', child: 'Tester', arguments: { suite: 'load' }, content: TASKS.load },
      { capability: 'run-tests', child: 'Tester', arguments: { suite: 'browser' }, content: TASKS.browser },
      { capability: 'audit', child: 'Security', content: TASKS.audit },
    ],
  })
  const deploy = await architect.startStage({
    ...shared,
    name: 'Deploy',
    follows: verify,
    tasks: [{ capability: 'ship', child: 'Platform', content: TASKS.deploy }],
  })
  const announce = await architect.startStage({
    ...shared,
    name: 'Announce',
    follows: deploy,
    tasks: [{ capability: 'write-docs', child: 'Writer', content: TASKS.announce }],
  })
  const ends = await Promise.all([build, verify, deploy, announce].map((stage) => stage.ended()))
  const stopped = ends.find(({ stage }) => stage.status !== 'SUCCEEDED')?.stage
  return stopped
    ? `Release 2.4 was held back. ${stopped.name} did not succeed, so Parley cancelled what followed it, and nothing is left waiting.`
    : 'Release 2.4 is out, and nothing is left waiting. The team is still here, so you can give any of them a task.'
}
