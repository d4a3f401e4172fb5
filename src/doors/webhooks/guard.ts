// Which addresses a webhook may dial: public ones, and the networks that the server's operator has allowed.
import { lookup, type LookupAddress } from 'node:dns'
import { isIP, type LookupFunction } from 'node:net'
import { promisify } from 'node:util'
import ipaddr from 'ipaddr.js'

type Address = ipaddr.IPv4 | ipaddr.IPv6
export type Network = [Address, number]

/** Every address of a host name. */
export type Resolver = (host: string) => Promise<LookupAddress[]>

export const systemResolver: Resolver = (host) => promisify(lookup)(host, { all: true })

const NAMED_NETWORKS = new Map([
  ['loopback', ['127.0.0.0/8', '::1/128']],
  ['private', ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', 'fc00::/7']],
])

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3')
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96')

const RANGE_NAMES: Record<string, string> = {
  loopback: 'loopback',
  private: 'private',
  uniqueLocal: 'private',
  linkLocal: 'link-local',
}

/** `loopback`, `private`, an address or a CIDR range. Undefined for anything else. */
export function parseNetworks(entry: string): Network[] | undefined {
  const named = NAMED_NETWORKS.get(entry.toLowerCase())
  if (named) return named.map((range) => ipaddr.parseCIDR(range))
  // Node's check, because ipaddr.js would read "10/8" as 0.0.0.10/8.
  const family = isIP(entry.replace(/\/\d+$/, ''))
  const range = entry.includes('/') ? entry : `${entry}/${family === 4 ? 32 : 128}`
  return family !== 0 && ipaddr.isValidCIDR(range) ? [ipaddr.parseCIDR(range)] : undefined
}

/** Where a connection ends up: IPv4-mapped and NAT64 addresses lead to the IPv4 address inside them. */
function destinationOf(text: string): Address {
  const address = ipaddr.process(text)
  return within(address, NAT64) ? ipaddr.fromByteArray(address.toByteArray().slice(12)) : address
}

function within(address: Address, network: Network): boolean {
  return address.kind() === network[0].kind() && address.match(network)
}

/** A refusal to dial. Its message is safe to log, and names no address that a look-up found. */
export class Blocked extends Error {}

export class Guard {
  constructor(
    private readonly allowed: readonly Network[],
    private readonly resolve: Resolver,
  ) {}

  /** What sort of address it is, if it may not be dialled. */
  forbiddenKind(text: string): string | undefined {
    if (!ipaddr.isValid(text)) return 'non-public'
    const address = destinationOf(text)
    if (this.allowed.some((network) => within(address, network))) return undefined
    const range = address.range()
    if (range === 'unicast' && (address.kind() === 'ipv4' || within(address, GLOBAL_IPV6))) return undefined
    return RANGE_NAMES[range] ?? 'non-public'
  }

  /** For a literal address, which Node dials without a look-up. Parsing the URL has undone its spelling. */
  whyRefused(url: URL): string | undefined {
    const host = url.hostname.replace(/^\[(.*)\]$/, '$1')
    const addresses = isIP(host) ? [host] : /(^|\.)localhost\.?$/.test(host) ? ['127.0.0.1', '::1'] : []
    return this.whyHostRefused(url.hostname, addresses)
  }

  /** For a socket to use, so that the addresses which were checked are the very ones that it dials. */
  readonly lookup: LookupFunction = (host, options, done) => {
    this.addressesOf(host).then(
      (found) => (options.all ? done(null, found) : done(null, found[0].address, found[0].family)),
      (error: Error) => done(error, []),
    )
  }

  private async addressesOf(host: string): Promise<[LookupAddress, ...LookupAddress[]]> {
    const found = await this.resolve(host)
    const [first, ...others] = found.filter(({ address }) => !this.forbiddenKind(address))
    if (first) return [first, ...others]
    const addresses = found.map(({ address }) => address)
    throw new Blocked(this.whyHostRefused(host, addresses) ?? `${host} has no address.`)
  }

  private whyHostRefused(host: string, addresses: string[]): string | undefined {
    const sorts = addresses.map((address) => this.forbiddenKind(address))
    if (sorts.length === 0 || sorts.includes(undefined)) return undefined
    return `${host} is a ${sorts[0]} address, which webhooks may not reach. The server's operator can allow it in PARLEY_WEBHOOK_NETWORKS.`
  }
}
