import { createRequire } from 'node:module'
import { defineConfig } from 'vite'

const require = createRequire(import.meta.url)

export default defineConfig({
  root: 'src/dashboard',
  logLevel: 'warn',
  resolve: {
    // Its browser build decodes entities through innerHTML, which the page's policy forbids.
    alias: { 'decode-named-character-reference': require.resolve('decode-named-character-reference') },
  },
  build: {
    outDir: '../../dist/dashboard',
    emptyOutDir: true,
    // The policy allows no data: URL.
    assetsInlineLimit: 0,
    // The first with light-dark(), on which the colours rest.
    target: ['chrome123', 'firefox120', 'safari17.5'],
    license: { fileName: 'licenses.md' },
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
  },
  // In development the page comes from Vite, and its API from the server at PARLEY_URL.
  server: {
    proxy: { '^/(graphql|attachments/)': { target: process.env.PARLEY_URL ?? 'http://127.0.0.1:4000', ws: true } },
  },
})
