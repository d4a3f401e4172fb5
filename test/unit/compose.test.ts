import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { readConfig } from '../../src/server/config.js'

test("compose.yaml's nodes archive into one named volume", () => {
  const { services, volumes } = parse(readFileSync('compose.yaml', 'utf8'), { merge: true })
  const [, PARLEY_DATA_DIR] = /PARLEY_DATA_DIR=(\S+)/.exec(readFileSync('Dockerfile', 'utf8'))
  const holders = ['parley-1', 'parley-2'].map((name) => {
    const { environment, volumes: mounts } = services[name]
    const fixed = Object.entries(environment).filter(([, value]) => !String(value).includes('${'))
    const { archiveDir } = readConfig({ PARLEY_DATA_DIR, ...Object.fromEntries(fixed.map((pair) => pair.map(String))) })
    return mounts.map((mount) => mount.split(':')).find(([, path]) => archiveDir.startsWith(`${path}/`))[0]
  })
  expect(holders[1]).toBe(holders[0])
  expect(volumes).toHaveProperty(holders[0])
})
