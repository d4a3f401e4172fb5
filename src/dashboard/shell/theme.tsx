import { Moon, Sun, SunMoon } from 'lucide-react'
import type { ReactNode } from 'react'
import { Stored, useWatched } from '../api/stored'

const THEMES = { system: [SunMoon, 'light'], light: [Sun, 'dark'], dark: [Moon, 'system'] } as const

const theme = new Stored<keyof typeof THEMES>('parley.theme', 'system')

export function applyTheme(): void {
  const apply = (): void => void (document.documentElement.dataset.theme = theme.get())
  theme.subscribe(apply)
  apply()
}

export function ThemeButton(): ReactNode {
  const current = useWatched(theme)
  const [Icon, next] = THEMES[current] ?? THEMES.system
  const name = `Theme: ${current}. Switch to ${next}`
  return (
    <button className="button icon" aria-label={name} title={name} onClick={() => theme.set(next)}>
      <Icon />
    </button>
  )
}
