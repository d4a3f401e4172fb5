// Each folder imports only those before it in its list. docs/development.md says what they hold.
const SHARED = ['protocol']
const WORK = [
  'attempts',
  'inbox',
  'threads',
  'asks',
  'budgets',
  'templates',
  'tasks',
  'reviews',
  'actors',
  'workflows',
  'control',
  'messages',
  'reports',
  'turns',
  'waits',
  'deadlines',
].map((name) => `core/work/${name}`)
const CORE = ['core/input', 'core/operations', 'core/identity', 'core/events', ...WORK]
const SERVER = ['base', 'store', 'live', ...CORE, 'features', 'services', 'graphql', 'doors', 'server']
const CLIENTS = ['import', 'client', 'runner']

// The files at the top of these folders are shared by their subfolders. Elsewhere they put the subfolders together.
const SHARED_AT_TOP = '(src/(?:protocol|store|doors|runner))'

const rule = (name, from, to) => ({ name, severity: 'error', from, to })
const folders = (names) => `^src/(${names.join('|')})/`
const packages = (names) => ({ path: `node_modules/(${names})/` })
const inOrder = (layers) =>
  layers
    .slice(0, -1)
    .map((layer, i) =>
      rule(`${layer}-imports-only-downward`, { path: folders([layer]) }, { path: folders(layers.slice(i + 1)) }),
    )

module.exports = {
  forbidden: [
    ...inOrder([...SHARED, ...SERVER, 'cli']),
    ...inOrder([...SHARED, ...CLIENTS, 'cli']),
    rule('the-server-loads-no-client', { path: folders(SERVER) }, { path: folders(CLIENTS) }),
    rule('clients-load-no-server-code', { path: folders(CLIENTS) }, { path: folders(SERVER) }),
    rule(
      'the-dashboard-uses-only-the-sdk',
      { path: '^src/dashboard/' },
      { path: '^src/', pathNot: folders(['dashboard', 'client', 'import', ...SHARED]) },
    ),
    rule(
      'the-sdk-loads-file-readers-on-demand',
      { path: folders(['client']) },
      { path: folders(['import']), dependencyTypesNot: ['type-only', 'dynamic-import'] },
    ),
    rule('nothing-imports-the-dashboard', { pathNot: '^src/dashboard/' }, { path: '^src/dashboard/' }),
    rule('the-sdk-runs-in-browsers', { path: folders(['client', 'import', ...SHARED]) }, { dependencyTypes: ['core'] }),
    { ...rule('folders-form-no-cycle', { path: '^src/' }, { circular: true }), scope: 'folder' },
    // That rule sees no cycle between a folder and its own subfolder, so these two allow only one direction.
    rule(
      'shared-files-import-no-subfolder',
      { path: `^${SHARED_AT_TOP}/[^/]+$` },
      { path: '^$1/(?!generated/)[^/]+/' },
    ),
    ...['src/[^/]+', 'src/[^/]+/[^/]+'].map((parent) =>
      rule(
        'subfolders-import-nothing-above',
        { path: `^(${parent})/[^/]+/`, pathNot: `^${SHARED_AT_TOP}/` },
        { path: '^$1/[^/]+$' },
      ),
    ),
    rule(
      'files-form-no-cycle',
      // A task's end can finish its stage, and a stage's end closes its other tasks.
      { path: '^src/', pathNot: '^src/core/work/tasks/(end|stage-progress)\\.ts$' },
      { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    ),
    rule(
      'core-knows-no-transport',
      { path: folders(['features', 'core', 'live', 'store']) },
      packages('graphql|graphql-yoga|graphql-ws|@pothos|ws|hono'),
    ),
    rule(
      'core-knows-no-http',
      { path: folders(['features', 'core', 'live', 'store']) },
      { path: '^(src/base/http|(node:)?http$)' },
    ),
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
      'doors-write-through-core',
      { path: folders(['graphql', 'doors']) },
      { path: '^src/store/', pathNot: '^src/store/(models|imported|texts)', dependencyTypesNot: ['type-only'] },
    ),
  ],
  options: {
    doNotFollow: { path: 'node_modules|generated' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
  },
}
