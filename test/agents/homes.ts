// A home folder and variables with which each agent knows only the mock model.
import { mkdirSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { scratchFolder } from '../support/parley.js'
import { FOLDER } from './install.js'

const SETTINGS = {
  claude: (url: string) => ({
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'mock',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_MAX_RETRIES: '0',
    },
  }),
  codex: (url: string) => ({
    file: '.codex/config.toml',
    text: `model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
features = { plugins = false, apps = false }
[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
`,
  }),
  gemini: (url: string) => ({
    env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'mock', GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    file: '.gemini/settings.json',
    text: JSON.stringify({
      model: { name: 'gemini-2.5-pro' },
      general: { enableAutoUpdate: false, maxAttempts: 1 },
      privacy: { usageStatisticsEnabled: false },
      security: { auth: { selectedType: 'gemini-api-key' } },
    }),
  }),
  opencode: (url: string) => ({
    env: { OPENCODE_DISABLE_MODELS_FETCH: '1', OPENCODE_DISABLE_DEFAULT_PLUGINS: '1', OPENCODE_PURE: '1' },
    file: '.config/opencode/opencode.json',
    text: JSON.stringify({
      autoupdate: false,
      model: 'anthropic/claude-sonnet-4-5',
      provider: { anthropic: { options: { baseURL: `${url}/v1`, apiKey: 'mock' } } },
    }),
  }),
}

/** With `signedIn` false, the home is empty. */
export function homeFor(name: string, url: string, { signedIn = true } = {}) {
  const HOME = scratchFolder()
  const { env, file, text } = signedIn ? SETTINGS[name](url) : {}
  if (file) {
    mkdirSync(dirname(join(HOME, file)), { recursive: true })
    writeFileSync(join(HOME, file), text)
  }
  const PATH = [join(FOLDER, 'node_modules', '.bin'), process.env.PATH].join(delimiter)
  // Whatever else an agent would fetch goes to the mock, which refuses it.
  const proxy = { HTTPS_PROXY: url, HTTP_PROXY: url, NO_PROXY: '127.0.0.1,localhost', npm_config_registry: url }
  return { HOME, PATH, TMPDIR: scratchFolder(), ...proxy, ...env }
}
