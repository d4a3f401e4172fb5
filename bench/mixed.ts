import { Parley } from '../src/client/index.js'
import { megabytes, times } from './api.js'
import { atMost, figure, load, median, type Backend, type Finding } from './measure.js'
import { ADMIN_TOKEN, startParley } from './servers.js'
import { random, realText } from './texts.js'

const MINUTES = 10
const TEAMS = 4
const TASKS_A_TEAM = 4
const SAMPLE_MS = 2000

/** Teams work flat out through the SDK: delegations with statuses, questions and consultations, while a person watches. */
export async function mixed(backend: Backend): Promise<Finding[]> {
  const server = await startParley(await backend())
  const admin = new Parley({ url: server.url, token: ADMIN_TOKEN })
  const counts = { asks: 0, events: 0 }
  const answered = ({ status }: { status: string }): void => {
    if (status !== 'ANSWERED') throw new Error(`An ask ended as ${status}.`)
    counts.asks++
  }
  const leaving = new AbortController()
  const options = { log() {}, signal: leaving.signal }
  const samples: number[] = []
  const sampler = setInterval(() => void megabytes(server.url).then((size) => samples.push(size)), SAMPLE_MS)
  try {
    await (await admin.registerAgent('Expert')).host(() => realText, { ...options, onConsultation: realText })
    const parents = await Promise.all(
      times(TEAMS, async (team) => {
        await (
          await admin.registerAgent({ name: `Child ${team}`, concurrent: true })
        ).host(
          () => async (turn) => {
            for (let left = random() * 6; left > 0; left--) await turn.status(realText())
            if (random() < 0.5) answered(await turn.ask(realText()))
            if (random() < 0.3) answered(await turn.consult('Expert', realText()))
            return realText()
          },
          options,
        )
        return admin.registerAgent(`Parent ${team}`)
      }),
    )
    void (async () => {
      for await (const event of admin.events(leaving)) if (event) counts.events++
    })().catch((error: unknown) => leaving.signal.aborted || Promise.reject(error))

    const clients = parents.flatMap((parent, team) =>
      times(TASKS_A_TEAM, () => async () => {
        await (await parent.delegate({ child: `Child ${team}`, content: realText(), onQuestion: realText })).result()
      }),
    )
    const { count } = await load(clients, MINUTES * 60)
    const minutes = times(MINUTES, (i) =>
      median(samples.slice((i * samples.length) / MINUTES, ((i + 1) * samples.length) / MINUTES)),
    )
    // Caches fill in the first two minutes.
    return [
      atMost(
        `memory in the last of ${MINUTES} minutes of mixed load, against the third`,
        minutes.at(-1)! / minutes[2]!,
        'times',
        1.1,
        `${minutes.map(Math.round).join(', ')} MB; ${figure(count)} delegations, ${figure(counts.asks)} asks, ${figure(counts.events)} events watched`,
      ),
    ]
  } finally {
    clearInterval(sampler)
    leaving.abort()
    await server.stop()
  }
}
