// A button that changes something, after a dialog that explains the change and asks for the details.
import type { ComponentChildren, JSX, TargetedSubmitEvent } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { Api } from './api'
import { t, type Text, word } from './language'
import { Notice } from './layout'
import { refresh, useSite } from './state'

export interface Field {
  name: string
  label: Text
  type?: 'text' | 'number' | 'url' | 'date' | 'checkbox' | 'file' | 'paragraph'
  /** With `areWords`, the choices are enum values and are translated. Otherwise the choices are names. */
  choices?: string[]
  areWords?: boolean
  initial?: string
  isOptional?: boolean
}

/** The values of a dialog's fields, by name. An empty field is left out. */
export type Values = Record<string, string | undefined>

interface ActionProps {
  label: Text
  about?: string
  /** The dialog shows these details above the fields, so that the operator can check them before confirming. */
  details?: ComponentChildren
  fields?: Field[]
  /** The dialog shows what this function returns. If the function returns nothing, the dialog closes. */
  run: (values: Values, form: FormData) => Promise<ComponentChildren | void>
  style?: 'primary' | 'danger'
  needs?: Api['Scope']
}

export const noteField: Field = { name: 'note', label: 'Note for the audit log', type: 'paragraph' }
export const chainField = (chains: Api['Chain'][]): Field => ({
  name: 'chain',
  label: 'Chain',
  choices: chains.map((one) => one.chain),
})

function FieldInput({ field }: { field: Field }): JSX.Element {
  const { name, type = 'text', choices, initial } = field
  const shared = { name, required: !field.isOptional && type !== 'checkbox', defaultValue: initial }
  if (type === 'checkbox')
    return (
      <label class="check">
        <input type="checkbox" name={name} defaultChecked={Boolean(initial)} /> {t(field.label)}
      </label>
    )
  return (
    <label>
      <span>
        {t(field.label)} {field.isOptional && <small>{t('optional')}</small>}
      </span>
      {choices ? (
        <select name={name}>
          {field.isOptional && <option value="" />}
          {choices.map((choice) => (
            <option key={choice} value={choice}>
              {field.areWords ? word(choice) : choice}
            </option>
          ))}
        </select>
      ) : type === 'paragraph' ? (
        <textarea rows={2} {...shared} />
      ) : (
        // @ts-expect-error: Preact's types accept one type of input at a time, and no union of them.
        <input type={type} step="any" autocomplete="off" {...shared} />
      )}
    </label>
  )
}

function Dialog({
  label,
  about,
  details,
  fields = [],
  run,
  style = 'primary',
  close,
}: ActionProps & { close: () => void }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null)
  const [state, setState] = useState<{ isBusy?: boolean; error?: string; result?: ComponentChildren }>({})
  useLayoutEffect(() => dialog.current?.showModal(), [])

  function submit(event: TargetedSubmitEvent<HTMLFormElement>): void {
    event.preventDefault()
    const form = new FormData(event.currentTarget)
    const texts = [...form].flatMap(([name, value]) =>
      typeof value === 'string' && value.trim() ? [[name, value.trim()]] : [],
    )
    setState({ isBusy: true })
    run(Object.fromEntries(texts) as Values, form).then(
      (result) => (result ? setState({ result }) : close()),
      (error: Error) => setState({ error: error.message }),
    )
  }

  return (
    <dialog ref={dialog} onClose={close} aria-label={t(label)}>
      <form onSubmit={submit}>
        <h2>{t(label)}</h2>
        {state.result ? (
          <div role="status">{state.result}</div>
        ) : (
          <>
            {about && <p>{about}</p>}
            {details}
            {fields.map((field) => (
              <FieldInput key={field.name} field={field} />
            ))}
          </>
        )}
        {state.error && <Notice tone="bad">{state.error}</Notice>}
        <div class="actions">
          <button type="button" onClick={close}>
            {t(state.result ? 'Done' : 'Back')}
          </button>
          {!state.result && (
            <button class={style} disabled={state.isBusy}>
              {t(state.isBusy ? 'Working…' : label)}
            </button>
          )}
        </div>
      </form>
    </dialog>
  )
}

const scopes: Api['Scope'][] = ['read_only', 'merchant', 'payouts', 'admin', 'owner']

/** Each scope includes the scopes before it, except that `payouts` is limited to payouts. */
const allows = (scope: Api['Scope'], needed: Api['Scope']): boolean =>
  scope === 'payouts' ? needed === 'payouts' : scopes.indexOf(scope) >= scopes.indexOf(needed)

/** The button is hidden if the operator's key may not make the change. */
export function Action(props: ActionProps): JSX.Element | null {
  const [isOpen, setOpen] = useState(false)
  if (!allows(useSite().session.scope, props.needs ?? 'admin')) return null
  const close = () => (setOpen(false), refresh())
  return (
    <>
      <button class={props.style} onClick={() => setOpen(true)}>
        {t(props.label)}
      </button>
      {isOpen && <Dialog {...props} close={close} />}
    </>
  )
}
