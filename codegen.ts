import type { CodegenConfig } from '@graphql-codegen/cli'

const typed = (documents: string | string[], { described = false } = {}): CodegenConfig['generates'][string] => ({
  documents,
  plugins: ['typescript', 'typescript-operations', 'typed-document-node'],
  config: {
    documentMode: 'string',
    enumsAsTypes: true,
    onlyOperationTypes: true,
    disableDescriptions: !described,
    useTypeImports: true,
    strictScalars: true,
    skipTypename: true,
    scalars: { DateTime: 'string', Cursor: 'string', JSON: 'unknown' },
  },
})

// Types each program's operations against the printed schema.
const config: CodegenConfig = {
  schema: 'schema/schema.graphql',
  generates: {
    'src/client/generated/operations.ts': typed('schema/operations/client/*.graphql', { described: true }),
    'src/dashboard/generated/operations.ts': typed([
      'src/dashboard/operations/*.graphql',
      'schema/operations/shared/*.graphql',
    ]),
    'src/cli/generated/operations.ts': typed([
      'schema/operations/{cli,shared}/*.graphql',
      'schema/operations/client/records.graphql',
    ]),
  },
}

export default config
