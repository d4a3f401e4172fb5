// Classification alone: nothing here opens a socket or looks a name up.
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { Guard } from '../../src/doors/webhooks/guard.js'
import { readConfig } from '../../src/server/config.js'

function guardWith(networks = '', found: string[] = []) {
  const resolver = async () => found.map((address) => ({ address, family: address.includes(':') ? 6 : 4 }))
  return new Guard(readConfig({ PARLEY_WEBHOOK_NETWORKS: networks }).webhookNetworks, resolver)
}

test.for([
  ['loopback', '127.0.0.1 127.255.255.254 ::1 ::ffff:127.0.0.1 ::ffff:7f00:1 64:ff9b::7f00:1'],
  ['private', '10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 fc00::1 fd12::1 ::ffff:10.0.0.1 64:ff9b::a00:1'],
  ['link-local', '169.254.1.1 fe80::1 fe80::1%eth0 ::ffff:169.254.1.1'],
  ['non-public', '0.0.0.0 0.1.2.3 100.64.0.1 192.0.0.8 192.0.2.1 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255'],
  ['non-public', ':: ::7f00:1 ::ffff:0:a00:1 64:ff9b:1::1 2002:7f00:1:: 2001::1 2001:db8::1 fec0::1 ff02::1 4000::1 x'],
  [undefined, '11.0.0.1 172.32.0.1 100.128.0.1 2600::1 ::ffff:11.0.0.1 64:ff9b::b00:1'],
])('%s: %s', ([sort, addresses]) => {
  const guard = guardWith()
  for (const address of addresses.split(' ')) {
    expect(guard.forbiddenKind(address), address).toBe(sort)
    const url = `http://${address.includes(':') ? `[${address}]` : address}/`
    if (/^[\d.:a-f]+$/.test(address)) expect(guard.whyRefused(new URL(url)) === undefined, url).toBe(sort === undefined)
  }
})

test.for([
  ['loopback', '127.0.0.2 ::1 ::ffff:127.0.0.1', '10.0.0.1 0.0.0.0'],
  ['Private', '10.0.0.1 192.168.0.1 fd00::1', '127.0.0.1 169.254.1.1 100.64.0.1'],
  ['10.1.0.0/16, 192.168.0.7 fd00::/64', '10.1.2.3 192.168.0.7 fd00::9', '10.2.0.1 192.168.0.8 fd00:1::9'],
])('allowing %s allows that and no more', ([networks, allowed, barred]) => {
  const guard = guardWith(networks)
  expect(`${allowed} ${barred}`.split(' ').filter((address) => !guard.forbiddenKind(address))).toEqual(
    allowed.split(' '),
  )
})

test.for(['true', '10/8', '10.0.0.0/33', '10.0.0.0/', 'hooks.test', '*'])('the setting refuses %s', (entry) => {
  expect(() => guardWith(entry)).toThrow(`PARLEY_WEBHOOK_NETWORKS (--webhook-networks) must list loopback, private`)
})

test("a socket is given only those of a name's addresses that may be dialled", async () => {
  const lookup = (found, options) => promisify(guardWith('', found).lookup)('hooks.test', options)
  const mixed = ['10.0.0.1', '11.0.0.1', '::1']
  expect(await lookup(mixed, { all: true })).toEqual([{ address: '11.0.0.1', family: 4 }])
  expect(await lookup(mixed, {})).toBe('11.0.0.1')
  await expect(lookup(['10.0.0.1'], { all: true })).rejects.toThrow(/^hooks.test is a private address\D*$/)
  await expect(lookup([], {})).rejects.toThrow('hooks.test has no address.')
})
