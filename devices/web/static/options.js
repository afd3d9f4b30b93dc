// A game's options as form fields, made from their JSON Schema.

import { h } from "./dom.js";
import { capital } from "./model.js";
import { edit, field } from "./widgets.js";

/** `values` holds only what has been set; the rest is left to the game's defaults. */
export function optionFields(schema, values, typed) {
  // What the game worked out for the old values, such as a line's length, is worked out anew.
  const forgetAutomatic = () => {
    for (const [name, property] of Object.entries(schema.properties)) {
      if (property.default === null && !typed.has(name)) delete values[name];
    }
  };
  return Object.entries(schema.properties ?? {}).map(([name, property]) => {
    const rule = { ...property, ...property.anyOf?.find(({ type }) => type !== "null") };
    const set = (value) => (typed.add(name), forgetAutomatic(), edit(values, name, value));
    const control = controlFor(rule, name in values ? values[name] : rule.default, set);
    return field(rule.title ?? capital(name.replaceAll("_", " ")), control);
  });
}

/** `options` is a list of `[value, label]`. */
export function select(options, chosen, onChoose) {
  const index = options.findIndex(([value]) => value === chosen);
  return h(
    "select",
    {
      onchange: (event) => onChoose(options[event.target.selectedIndex][0]),
      after: (element) => (element.selectedIndex = index),
    },
    options.map(([, label]) => h("option", {}, label)),
  );
}

export function numberInput({ minimum, maximum, type }, value, onChange, props) {
  const read = ({ target }) => (target.value === "" ? undefined : target.valueAsNumber);
  return h("input", {
    type: "number",
    min: minimum,
    max: maximum,
    step: type === "integer" ? 1 : "any",
    onchange: (event) => onChange(read(event)),
    value,
    ...props,
  });
}

function controlFor(rule, value, set) {
  if (rule.enum)
    return select(
      rule.enum.map((each) => [each, String(each)]),
      value,
      set,
    );
  if (rule.type === "boolean")
    return select(
      [
        [true, "Yes"],
        [false, "No"],
      ],
      value,
      set,
    );
  const placeholder = rule.default ?? "Auto";
  if (rule.type === "integer" || rule.type === "number") {
    return numberInput(rule, value, set, { placeholder });
  }
  return h("input.wide", {
    value,
    placeholder,
    onpaste: (event) => event.target.select(),
    autocapitalize: "off",
    spellcheck: "false",
    onchange: (event) => set(event.target.value.trim() || undefined),
  });
}
