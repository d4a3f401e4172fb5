import { toJsxRuntime } from 'hast-util-to-jsx-runtime'
import { common, createLowlight } from 'lowlight'
import type { ReactNode } from 'react'
import { Fragment, jsx, jsxs } from 'react/jsx-runtime'

const lowlight = createLowlight(common)

/** As elements, never as a string of HTML. */
export function highlight(language: string, text: string): ReactNode {
  return lowlight.registered(language)
    ? toJsxRuntime(lowlight.highlight(language, text), { Fragment, jsx, jsxs })
    : text
}
