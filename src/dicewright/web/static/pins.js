// Pinned variants, which stay on the chart while the controls move on.

import { $, button, make, rebuild, setValue, toast } from "./dom.js";
import { blank } from "./link.js";
import { ruleOf, targetOf } from "./questions.js";
import { known, onChange, state, switchRule, update } from "./state.js";
import { assignments } from "./words.js";

const MOST = 11;
const KEPT = ["source", "parameters", "choices", "show", "where", "depth", "samples", "seed"];
const OF_SOURCE = { gallery: ["target"], notation: ["notation", "dialect"], anydice: ["anydice"], abilities: ["abilities", "ability"] };

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

function partsOf(variant) {
  const keys = [...KEPT, ...OF_SOURCE[variant.source], ...(variant.best ? ["best", "goal", "objective"] : [])];
  return Object.fromEntries(keys.map((key) => [key, variant[key]]));
}

/** The changes, and with them the pins of the same rule: those are read the same way as the rule in hand. */
export function followView(changes) {
  const pins = state.pins.map((pin) => (same(targetOf(pin), targetOf(state)) ? { ...pin, ...changes } : pin));
  return { ...changes, pins };
}

function pin() {
  if (state.pins.some((other) => same(partsOf(other), partsOf(state)))) return toast("This variant is pinned already.");
  if (state.pins.length >= MOST) return toast("That is as many as a chart can tell apart. Remove one first.");
  update({ pins: [...state.pins, { ...blank(), ...partsOf(state) }] });
  return toast("Pinned. Now change something, or pick another rule.");
}

function nameOf(variant) {
  const { target, parameters, choices } = ruleOf(variant);
  const play = variant.best ? ["best play"] : [];
  return [target || "AnyDice program", ...assignments(parameters), ...assignments(choices), ...play].join(" ");
}

function chip(variant, at) {
  const name = nameOf(variant);
  const rename = (event) => update({ pins: state.pins.with(at, { ...state.pins[at], label: event.target.value }) }, { typing: true });
  const remove = () => {
    update({ pins: state.pins.toSpliced(at, 1) });
    $("pin").focus();
  };
  return make(
    "li",
    {},
    make("input", { placeholder: name, title: "Type to rename it", size: Math.min(48, name.length), "aria-label": `Name of pin ${at + 1}`, oninput: rename }),
    button({ onclick: () => open(state.pins[at]), "aria-label": `Open ${name}` }, "Open"),
    button({ onclick: remove, "aria-label": `Remove ${name}` }, "✕"),
  );
}

function open(variant) {
  const { source } = variant;
  const overwrites = source !== "gallery" && state[source] !== variant[source];
  switchRule(partsOf(variant));
  if (overwrites) toast("Opened. Back returns to the text that was there.");
}

export function startPins() {
  $("pin").addEventListener("click", pin);
  onChange(() => {
    $("pin").disabled = !known.rule;
    rebuild($("pins"), state.pins.map(nameOf), () => state.pins.map(chip));
    state.pins.forEach(({ label }, at) => setValue($("pins").children[at].firstChild, label));
  });
}
