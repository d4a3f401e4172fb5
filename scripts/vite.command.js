// Bundles the `parley` command with its libraries. As 1,400 separate files, a server took twice as long to start.
import { defineConfig } from 'vite'

/** What runs as a process or a thread of its own. */
const ENTRIES = [
  'cli/main',
  'cli/demo/agent',
  'core/identity/schema-worker',
  'runner/asking/codex-relay',
  'runner/supervisor',
  'store/sqlite-worker',
]

/** Loaded from the installation: native addons, large data, and what only some servers use and npm should keep up to date. */
const INSTALLED = [
  /^(better-sqlite3|koffi|pg-native|bufferutil|utf-8-validate)$/,
  /^@(graphql-yoga\/render-graphiql|pydantic\/genai-prices|prisma\/client\/runtime\/query_compiler)/,
  /^(@opentelemetry\/|openid-client$)/,
]

export default defineConfig({
  logLevel: 'warn',
  ssr: { noExternal: true },
  build: {
    ssr: true,
    target: 'node20.19',
    emptyOutDir: false,
    license: { fileName: 'licenses.md' },
    reportCompressedSize: false,
    rolldownOptions: {
      input: Object.fromEntries(ENTRIES.map((name) => [name, `src/${name}.ts`])),
      external: INSTALLED,
      output: {
        // A module that finds a file by a relative path must be as deep in the package as these are.
        chunkFileNames: 'chunks/[name]-[hash].js',
        minifyInternalExports: false,
        comments: false,
        codeSplitting: {
          // Each takes what it imports along, so that what every command needs is two files and not fifty.
          groups: [
            { name: 'hangup', test: /src.cli.terminal.hangup\.ts$/ },
            { name: 'program', test: /src.cli.(program|terminal.io)\.ts$/ },
          ],
        },
      },
    },
  },
})
