import { expect, test } from 'vitest'
import { repository } from '../support/git.js'
import { CODER, expectMerged, FEATURE, playNight, TASKS } from '../support/night.js'

const [FIRST, LAST = FIRST] = (process.env.PARLEY_TEST_SEEDS ?? '1').split('-').map(Number)
const SEEDS = Array.from({ length: LAST - FIRST + 1 }, (_, i) => FIRST + i)

const TEAM = `agents:
  Planner: { command: [echo, '${JSON.stringify(TASKS)}'] }
  Coder:
    command: [sh, -c, 'read -r task; ./coder.sh "$task"']
    concurrency: 3
    worktree: true
    check: [sh, -c, '! grep -q "<<<" notes.txt']
  Reviewer: { command: [sh, -c, '! grep -qs mess sloppy.txt || { echo "Tidy up"; exit 1; }'] }
  Announcer: { command: [cat] }
`

test.each(SEEDS)(
  'a feature with a flaky task, one that is sent back and two in conflict lands whole through kills (seed %d)',
  async (seed) => {
    const repo = repository({ 'parley.yaml': TEAM + FEATURE, 'coder.sh': CODER })
    const { admin, cli } = await playNight(repo, seed)
    await expectMerged(repo, cli)
    const { threads } = await admin.query('{ threads { nodes { title attempts { outcome } verdicts { content } } } }')
    const story = (...titles: string[]) => JSON.stringify(threads.nodes.filter(({ title }) => titles.includes(title)))
    expect(story('flaky')).toContain('FAILED')
    expect(story('sloppy')).toContain('Tidy up')
    expect(story('left', 'right')).toContain('conflict')
  },
  300_000,
)
