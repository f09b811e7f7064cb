// A state as the bodies of requests.

import { expressions } from "./words.js";

export function targetOf(state) {
  if (state.source === "gallery") return { target: state.target };
  if (state.source === "notation") return { target: state.notation, dialect: state.dialect || null };
  if (state.source === "anydice") return { anydice: state.anydice };
  return { abilities: state.abilities, target: state.ability };
}

export const isBlank = (state) => state.source !== "gallery" && !state[state.source].trim();

export const ruleOf = (state) => ({ ...targetOf(state), parameters: state.parameters, choices: state.choices });

const orNull = (text) => text.trim() || null;

function objectiveOf(state) {
  const wanted = state.best || state.tab === "best";
  return wanted && state.objective.trim() ? { [state.goal]: state.objective } : {};
}

function questionOf(state) {
  // A simulation always has a seed, so that the chart, its downloads and its link all show the same plays.
  const simulation = orNull(state.samples) && { samples: state.samples.trim(), seed: orNull(state.seed) ?? 1 };
  return { ...ruleOf(state), ...objectiveOf(state), ...simulation, depth: orNull(state.depth), where: orNull(state.where) };
}

const variantOf = (state) => ({ ...questionOf(state), show: expressions(state.show), label: state.label });

/** The rule in hand comes last. While it is the same as a pin, it stands for that pin. */
function variantsOf(state) {
  const spelling = (variant) => JSON.stringify({ ...variant, label: "" });
  const [own, pins] = [variantOf(state), state.pins.map(variantOf)];
  const twin = pins.find((pin) => spelling(pin) === spelling(own));
  return [...pins.filter((pin) => pin !== twin), twin ?? own];
}

export function viewOf(state) {
  const view = { view: state.tab, exact: state.exact };
  if (state.tab === "odds") return { ...view, view: state.mode, variants: variantsOf(state) };
  const question = questionOf(state);
  if (state.tab === "heat") return { ...view, variants: [question], across: state.across.trim(), down: state.down.trim() };
  if (state.tab === "best") return { ...view, variants: [{ ...question, where: null }] };
  const swept = [[state.sweep, state.over], [state.sweep2, state.over2]].filter(([name]) => name);
  return { ...view, variants: [{ ...question, show: expressions(state.measure) }], sweep: Object.fromEntries(swept) };
}

export function rollOf(state) {
  const { seed, answers } = state.play;
  return { ...ruleOf(state), ...objectiveOf(state), depth: orNull(state.depth), seed, answers };
}
