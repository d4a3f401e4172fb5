import type { CapabilityInput } from '../../client/base/types.js'

export const RUN = 'scripted-demo'

const role = (
  description: string,
  capability?: CapabilityInput,
): { description: string; capability?: CapabilityInput } => ({ description, capability })

export const CAST = {
  Guide: role('Narrates the demo, and replies when you write to it.'),
  Architect: role('Owns the design, and plans each release.'),
  'Dir-Code': role('Splits a feature into tasks, and has the result reviewed.', {
    name: 'lead-feature',
    description: 'Takes a feature from its brief to a reviewed change.',
    tags: ['planning'],
  }),
  Backend: role('Writes the API.', {
    name: 'write-service',
    description: 'Changes server code, with tests.',
    tags: ['typescript', 'redis'],
    tools: ['editor', 'shell'],
  }),
  Frontend: role('Writes the web console.', {
    name: 'write-ui',
    description: 'Builds accessible React components.',
    tags: ['react', 'css'],
    tools: ['editor', 'browser'],
  }),
  Security: role('Reviews changes for ways to abuse them.', {
    name: 'audit',
    description: 'Checks a build and its dependencies.',
    tags: ['security'],
  }),
  Tester: role('Runs the suites and the load tests.', {
    name: 'run-tests',
    description: 'Runs one suite against a build.',
    inputSchema: {
      type: 'object',
      properties: { suite: { enum: ['load', 'browser'] } },
      required: ['suite'],
    },
    tags: ['testing'],
  }),
  Platform: role('Builds, deploys, and runs the databases.', {
    name: 'ship',
    description: 'Builds images and rolls them out.',
    tags: ['deployment', 'redis'],
    tools: ['shell'],
  }),
  Writer: role('Keeps the manual and the changelog.', {
    name: 'write-docs',
    description: 'Writes for the people who use the product.',
    tags: ['markdown'],
  }),
}

export type Name = keyof typeof CAST
