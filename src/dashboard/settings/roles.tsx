import type { ComponentProps, ReactNode } from 'react'
import type { Role } from '../generated/operations'
import { Field } from '../ui/form'
import { label } from '../ui/words'

export function RoleField(props: ComponentProps<'select'>): ReactNode {
  return (
    <Field
      label="Role"
      hint="A viewer reads. An operator also answers and steps in. An admin also manages the workspace."
    >
      <select name="role" {...props}>
        {(['VIEWER', 'OPERATOR', 'ADMIN'] satisfies Role[]).map((role) => (
          <option key={role} value={role}>
            {label(role)}
          </option>
        ))}
      </select>
    </Field>
  )
}
