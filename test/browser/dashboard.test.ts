// One test file, so that one Chromium serves every story.
import { afterAll } from 'vitest'
import { closeBrowser } from '../support/browser.js'
import './signing-in.js'
import './needs-you.js'
import './threads.js'
import './attempts.js'
import './outages.js'
import './safety.js'
import './views.js'
import './records.js'
import './storage.js'
import './analytics.js'
import './search.js'
import './accessibility.js'

afterAll(closeBrowser)
