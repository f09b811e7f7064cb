// Finds out the rule's text, parameters and decisions, from which the controls are made.

import { ruleOf, targetOf } from "./questions.js";
import { ask } from "./server.js";
import { known, learn, state, update } from "./state.js";

let described = null;
let scouted = null;

const explain = async (body, signal) => (await ask("api/explain", body, signal)).results;
const keyOf = (body) => JSON.stringify([body, known.stamp]);

/** Asked without the user's settings, so that a bad one cannot take away the control that would mend it. */
export async function describeRule(signal) {
  const typed = state.source === "abilities";
  const body = typed ? { abilities: state.abilities } : targetOf(state);
  const key = keyOf([body, typed && state.ability]);
  if (known.rule && described === key) return;
  const results = await explain(body, signal);
  const entries = typed ? results.map(({ name }) => name) : [];
  const rule = (typed && results.find(({ name }) => name === state.ability)) || results[0] || { fields: [], decisions: [] };
  if (typed && rule.name !== state.ability) update({ ability: rule.name }, { quiet: true });
  described = keyOf([body, typed && state.ability]);
  scouted = keyOf(ruleOf({ ...state, parameters: {}, choices: {} }));
  learn({ rule, entries, fields: rule.fields, decisions: rule.decisions });
}

/** Which decisions come up, and with what options, depends on the parameters and on the other pins. */
export async function scoutDecisions(signal) {
  const body = ruleOf(state);
  if (state.source !== "gallery" || scouted === keyOf(body)) return;
  const found = new Map();
  for (const choices of Object.keys(body.choices).length ? [{}, body.choices] : [{}]) {
    const [rule] = await explain({ ...body, choices }, signal);
    for (const decision of rule?.decisions ?? []) found.set(decision.name, decision);
  }
  scouted = keyOf(body);
  learn({ decisions: [...found.values()] });
}
