import { QueryClientProvider } from '@tanstack/react-query'
import { createRoot } from 'react-dom/client'
import { cache } from './api/cache'
import { App } from './shell/app'
import { signInByLink } from './shell/sign-in'
import { finishSingleSignOn } from './shell/single-sign-on'
import { applyTheme } from './shell/theme'
import './styles/index.css'

applyTheme()
// A link pasted into a tab that already has this page loads nothing anew.
addEventListener('hashchange', () => void signInByLink())
await signInByLink()
await finishSingleSignOn()

createRoot(document.getElementById('root')!).render(
  <QueryClientProvider client={cache}>
    <App />
  </QueryClientProvider>,
)
