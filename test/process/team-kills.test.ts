// The template `feature`, in git, while its server and its workers are killed. PARLEY_TEST_SEED picks the moments.
import { expect, test } from 'vitest'
import { cliOf, parley } from '../support/cli.js'
import { repository } from '../support/git.js'
import { runParley, spawnParley } from '../support/process.js'

/** Every agent of the team. "left" and "right" both write shared.txt, and wait for each other so that they conflict. */
const AGENT = `#!/bin/sh
input=$(cat)
echo "$PARLEY_AGENT" >> "$OUT/turns"
case $input in
  *'Review: '*) if grep -qs sloppy careless.txt; then parley review --send-back 'Mend it.'; fi; exit ;;
  *'Split this'*) echo '["do:left", "do:right", "do:flaky", "do:careless", "do:one", "do:two"]'; exit ;;
  *'Do these agree'*) echo '{"agreed": true}'; exit ;;
  *'Does the code'*) ls one.txt two.txt; exit ;;
esac
name=$(echo "$input" | sed -n 's/^do://p' | head -1)
case $name in
  left|right)
    touch "$OUT/$name"
    until [ -e "$OUT/left" ] && [ -e "$OUT/right" ]; do sleep 0.1; done
    grep -qs '^<<<<<<<' shared.txt && touch "$OUT/conflict"
    lines=$( { grep -xs -e left -e right shared.txt; echo $name; } | sort -u)
    echo "$lines" > shared.txt ;;
  flaky) [ -e "$OUT/flaked" ] || { touch "$OUT/flaked"; exit 1; }; echo good > flaky.txt ;;
  careless) case $input in *'Mend it.'*) echo good ;; *) echo sloppy ;; esac > careless.txt ;;
  *) echo good > $name.txt ;;
esac
`

/** The agents take at least 19 turns, and each kill comes at one of four in its own stretch of them. */
function momentsOf(seed: number) {
  const next = () => (seed = (seed * 48_271 + 11) % 2_147_483_647) >> 8
  const order = next() % 2 ? ['server', 'up'] : ['up', 'server']
  return [0, 1, 2, 3].map((i) => ({ turn: 2 + 4 * i + (next() % 4), victim: order[i % 2] }))
}

test("six tasks end as the right tree on the run's branch, whenever the server or the team is killed", async () => {
  const repo = repository({ 'agent.sh': AGENT })
  const { cwd, env } = repo
  await parley(['init', '--stand-ins'], { cwd, env })
  repo.write({
    'parley.yaml': repo.read('parley.yaml').replaceAll('node, stand-in.mjs', './agent.sh'),
  })
  let server = await spawnParley()
  const { admin, url } = server
  await admin.mutate('updateWorkspace', { settings: { workerLeaseSeconds: 4, maxLostAttempts: 20 } })
  const startUp = () => runParley(['up'], { cwd, env: { ...env, PARLEY_URL: url, PARLEY_TOKEN: admin.token } })
  const patiently = { timeout: 120_000, interval: 20 }
  const ready = () => expect.poll(() => up.output.stdout + up.output.stderr, patiently).toContain('The team is ready')
  let up = startUp()
  await ready()

  const cli = cliOf(admin, env)
  const run = cli(['run', 'feature', '--input', 'goal=Six things', '--run', 'night', '--wait'], { cwd, input: 'y\n' })
  const turns = () => (repo.out('turns') ?? '').split('\n').length - 1
  for (const { turn, victim } of momentsOf(Number(process.env.PARLEY_TEST_SEED ?? 1))) {
    await expect.poll(turns, patiently).toBeGreaterThanOrEqual(turn)
    await (victim === 'up' ? up : server).kill('SIGKILL')
    if (victim === 'up') up = startUp()
    else server = await spawnParley({ cwd: server.cwd, env: { PORT: new URL(url).port } })
    await ready()
  }
  const { code, stdout, stderr } = await run
  expect({ code, stdout }, stderr).toEqual({ code: 0, stdout: 'Ready to merge: Six things\n' })

  const tree = repo.filesOn().filter((name) => name !== 'agent.sh')
  expect(Object.fromEntries(tree.map((name) => [name, repo.git('show', `parley/night:${name}`)]))).toEqual({
    'careless.txt': 'good',
    'flaky.txt': 'good',
    'one.txt': 'good',
    'shared.txt': 'left\nright',
    'two.txt': 'good',
  })
  expect([repo.out('conflict'), repo.out('flaked')]).toEqual(['', ''])
  expect(stderr).toContain('Mend it.')
  expect(repo.git('status', '--porcelain')).toBe('?? parley.yaml\n?? stand-in.mjs')
}, 400_000)
