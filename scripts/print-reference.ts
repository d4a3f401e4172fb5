// Brings the generated parts of the manual up to date.
import { writeFileSync } from 'node:fs'
import { REFERENCE_PAGES, regenerate } from './reference.js'

for (const page of REFERENCE_PAGES) writeFileSync(page, await regenerate(page))
