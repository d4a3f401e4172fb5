// Imports point one way: cli → server → doors → graphql → core → live → store → base.
const LAYERS = ['base', 'store', 'live', 'core', 'graphql', 'doors', 'server', 'cli']

const rule = (name, from, to) => ({ name, severity: 'error', from, to })
const packages = (names) => ({ path: `node_modules/(${names})/` })

module.exports = {
  forbidden: [
    ...LAYERS.slice(0, -1).map((layer, i) =>
      rule(
        `${layer}-imports-only-downward`,
        { path: `^src/${layer}/` },
        { path: `^src/(${LAYERS.slice(i + 1).join('|')})/` },
      ),
    ),
    rule(
      'core-knows-no-transport',
      { path: '^src/(core|live|store)/' },
      packages('graphql|graphql-yoga|graphql-ws|@pothos|ws'),
    ),
    rule('core-knows-no-http', { path: '^src/(core|live|store)/' }, { path: '^(src/base/http|(node:)?http$)' }),
    rule(
      'only-the-store-knows-drivers',
      { path: '^src/', pathNot: '^src/store/' },
      packages('@prisma|better-sqlite3|pg'),
    ),
    rule(
      'only-the-store-knows-generated-clients',
      { path: '^src/', pathNot: '^src/store/' },
      { path: '^src/store/generated/' },
    ),
    rule(
      'the-sdk-loads-no-server-code',
      { path: '^src/client/' },
      { path: '^src/', pathNot: '^src/(client/|base/error-codes)' },
    ),
    rule(
      'the-dashboard-uses-only-the-sdk',
      { path: '^src/dashboard/' },
      { path: '^src/', pathNot: '^src/(dashboard|client)/' },
    ),
    rule('nothing-imports-the-dashboard', { pathNot: '^src/dashboard/' }, { path: '^src/dashboard/' }),
    rule('the-sdk-runs-in-browsers', { path: '^src/client/' }, { dependencyTypes: ['core'] }),
    rule(
      'doors-write-through-core',
      { path: '^src/(graphql|doors)/' },
      { path: '^src/store/', pathNot: '^src/store/models' },
    ),
  ],
  options: {
    doNotFollow: { path: 'node_modules|generated' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
  },
}
