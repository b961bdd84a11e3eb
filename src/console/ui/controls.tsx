import type { ComponentChildren, VNode } from "preact";
import { useContext, useId } from "preact/hooks";
import { SentContext } from "./form.tsx";

interface ControlProps {
  name: string;
  label: ComponentChildren;
  hint?: ComponentChildren;
  /** Leaves the label to screen readers. */
  hideLabel?: boolean;
  required?: boolean;
  disabled?: boolean;
}

/** Ties a control to its label, hint and fault, and recalls what was sent for it. */
function useControl({ name, label, hint, hideLabel, required, disabled }: ControlProps) {
  const id = useId();
  const sent = useContext(SentContext);
  const fault = sent?.faults?.[name];
  return {
    typed: sent && [sent.values[name]].flat().filter((value) => typeof value === "string"),
    attributes: {
      id,
      name,
      required,
      disabled,
      "aria-invalid": fault ? true : undefined,
      "aria-describedby": hint || fault ? `${id}-notes` : undefined,
    },
    label: (
      <label for={id} class={hideLabel ? "visually-hidden" : undefined}>
        {label}
      </label>
    ),
    notes: (hint || fault) && (
      <div id={`${id}-notes`} class="notes">
        {fault && <p class="fault">{fault}</p>}
        {hint && <p>{hint}</p>}
      </div>
    ),
  };
}

interface FieldProps extends ControlProps {
  type?: "text" | "email" | "password" | "url" | "search" | "number" | "datetime-local";
  value?: string | number | null;
  /** Makes it a text area. */
  rows?: number;
  placeholder?: string;
  autocomplete?: string;
  autofocus?: boolean;
  minLength?: number;
  maxLength?: number;
  min?: number;
  max?: number;
  step?: number | "any";
  monospace?: boolean;
}

export function Field(props: FieldProps): VNode {
  const { typed, attributes, label, notes } = useControl(props);
  const {
    type = "text",
    rows,
    placeholder,
    autocomplete,
    autofocus,
    maxLength,
    min,
    max,
    step,
  } = props;
  // A password is never sent back.
  const value = type === "password" ? undefined : (typed?.[0] ?? props.value ?? undefined);
  const look = {
    placeholder,
    autofocus,
    minLength: props.minLength,
    maxLength,
    class: props.monospace ? "mono" : undefined,
  };
  const kind: object = { type, autocomplete, min, max, step };
  return (
    <div class="field">
      {label}
      {rows ? (
        // HTML drops a line end that comes first in a text area.
        <textarea {...attributes} {...look} rows={rows} value={`\n${value ?? ""}`} />
      ) : (
        <input {...attributes} {...look} {...kind} value={value} />
      )}
      {notes}
    </div>
  );
}

interface SelectProps extends ControlProps {
  options: readonly (string | { value: string; label: string })[];
  value?: string | null;
}

export function Select(props: SelectProps): VNode {
  const { typed, attributes, label, notes } = useControl(props);
  const chosen = typed?.[0] ?? props.value;
  const options = props.options.map((each) =>
    typeof each === "string" ? { value: each, label: each } : each,
  );
  return (
    <div class="field">
      {label}
      <select {...attributes}>
        {options.map((option) => (
          <option key={option.value} value={option.value} selected={option.value === chosen}>
            {option.label}
          </option>
        ))}
      </select>
      {notes}
    </div>
  );
}

interface ChoiceProps extends ControlProps {
  checked?: boolean;
  /** For choices that share a name. */
  value?: string;
  /** Sends the form as soon as it changes. */
  submits?: boolean;
}

function Choice({ kind, value = "on", ...props }: ChoiceProps & { kind: object }): VNode {
  const { typed, attributes, label, notes } = useControl(props);
  // One that saves itself shows what is saved, even after a refusal.
  const checked = typed && !props.submits ? typed.includes(value) : props.checked;
  return (
    <div class="choice">
      <input
        {...attributes}
        {...kind}
        value={value}
        checked={checked}
        data-submits={props.submits}
      />
      {label}
      {notes}
    </div>
  );
}

export function Checkbox(props: ChoiceProps): VNode {
  return <Choice {...props} kind={{ type: "checkbox" }} />;
}

export function Switch(props: ChoiceProps): VNode {
  return <Choice {...props} kind={{ type: "checkbox", role: "switch" }} />;
}

export function Radio(props: ChoiceProps & { value: string }): VNode {
  return <Choice {...props} kind={{ type: "radio" }} />;
}

export function Fieldset({
  legend,
  children,
}: {
  legend: string;
  children: ComponentChildren;
}): VNode {
  return (
    <fieldset>
      <legend>{legend}</legend>
      {children}
    </fieldset>
  );
}
