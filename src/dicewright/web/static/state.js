// The one state that the whole page is drawn from. It is all in the link.

import { blank } from "./link.js";

export let state = blank();

/** What the server has told of the rule in hand; it is asked again after a reload. */
export const known = { gallery: [], stamp: null, rule: null, entries: [], decisions: [], fields: [], used: {} };

const listeners = [];

/** The listener hears whether the state changed (and how), or only what is known. */
export function onChange(listener) {
  listeners.push(listener);
}

/** `typing` makes the request wait for a pause; `quiet` makes none. */
export function update(changes, how = {}) {
  state = { ...state, ...changes };
  for (const listener of listeners) listener(how);
}

/** A change to the rule itself also ends the roll on the table: its answers belong to the old rule. */
export function updateRule(changes, how = {}) {
  update({ ...changes, play: null }, how);
}

export function learn(facts) {
  Object.assign(known, facts);
  for (const listener of listeners) listener(null);
}

/** Moves to another rule, without the settings that named the old one's parts. */
export function switchRule(changes) {
  const { target, source, tab, mode, exact, pins, dialect, ability, notation, anydice, abilities } = state;
  Object.assign(known, { rule: null, entries: [], decisions: [], fields: [], used: {} });
  const kept = { target, source, tab, mode, exact, pins, dialect, ability, notation, anydice, abilities };
  update({ ...blank(), ...kept, ...changes }, { newRule: true });
}

/** `group` with `name` set, or left out if the value is null. */
export function withEntry(group, name, value) {
  const others = Object.entries(group).filter(([other]) => other !== name);
  return Object.fromEntries(value === null ? others : [...others, [name, value]]);
}
