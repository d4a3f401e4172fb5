import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { startParley } from '../support/parley.js'
import { PYTHON } from '../support/peers.js'

const PROGRAM = `
import sys
from gql import Client, gql
from gql.transport.aiohttp import AIOHTTPTransport
from gql.transport.websockets import WebsocketsTransport

url, headers = sys.argv[1] + "/graphql", {"Authorization": "Bearer " + sys.argv[2]}
for client in [
    Client(transport=AIOHTTPTransport(url, headers=headers), fetch_schema_from_transport=True),
    Client(transport=AIOHTTPTransport(url, headers=headers), schema=open("schema/schema.graphql", encoding="utf-8").read()),
    Client(transport=WebsocketsTransport(url.replace("http", "ws"), headers=headers), fetch_schema_from_transport=True),
]:
    print(client.execute(gql("{ agents { nodes { name } } }"))["agents"]["nodes"][0]["name"])
`

test("Python's gql loads the schema by introspection and from the file, and signs in to a socket by its header", async () => {
  const { url, admin } = await startParley()
  await admin.agent('Coder')
  const { stdout } = await promisify(execFile)(PYTHON, ['-c', PROGRAM, url, admin.token])
  expect(stdout).toBe('Coder\nCoder\nCoder\n')
})
