// The roll tray: shows the dice, and asks at each decision.

import { figures, lines } from "./blocks.js";
import { $, button, fill, make } from "./dom.js";
import { logRolls } from "./log.js";
import { rollOf } from "./questions.js";
import { ask } from "./server.js";
import { known, state, update } from "./state.js";
import { assignments, show, spaced } from "./words.js";

const MOST_DICE = 300;
const MOST_STEPS = 400;
let seen = { seed: null, steps: 0 };

function die({ die: kind, face, kept, story, marks = [] }) {
  const remarks = [story, ...marks, !kept && "dropped"].filter(Boolean).join(", ");
  return make("span", { class: kept ? "thrown" : "thrown dropped", title: kind }, make("span", { class: "die" }, show(face)), remarks && make("small", {}, remarks));
}

function step(event, fresh) {
  const kind = `step ${event.event}${fresh ? " fresh" : ""}`;
  if (event.event === "decision") return make("p", { class: kind }, make("b", {}, event.text));
  if (event.event !== "roll" || !event.dice.length) return make("p", { class: kind }, event.text);
  const more = event.dice.length - MOST_DICE;
  const dice = [event.dice.slice(0, MOST_DICE).map(die), more > 0 && make("span", { class: "label" }, `and ${more} more`)];
  return make("div", { class: `${kind} throw` }, make("span", { class: "label" }, event.label), dice);
}

function asking({ name, by, secret, options, default: usual }) {
  const play = state.play;
  const answer = (option) => () => {
    if (state.play !== play) return; // A second click on a question that is already answered.
    const secretFrom = secret && by === "player" ? play.answers.length : null;
    update({ play: { seed: play.seed, answers: [...play.answers, option], secretFrom } });
  };
  const advised = options.some(({ advice }) => advice);
  const buttons = options.map(({ option, text, advice, best }) =>
    button({ class: best && "best", onclick: answer(option) }, text, advice && make("small", {}, advice + (best && !secret ? ", best" : ""))));
  const leave = button({ class: "leave", onclick: answer(null) }, advised ? "Leave it to best play" : `Default: ${show(usual)}`);
  const who = secret ? `${by === "foe" ? "the foe's" : "your"} secret choice` : by === "foe" ? "the foe decides" : "you decide";
  const aside = secret && (by === "foe" ? "The other side has chosen. Both choices are shown after this one." : "The foe should look away. It stays hidden until both have chosen.");
  return make(
    "div",
    { class: "asking", tabindex: -1, role: "group", "aria-label": "Decision" },
    make("strong", {}, `${spaced(name)}: ${who}`),
    aside && make("span", { class: "aside" }, aside),
    make("div", { class: "options" }, buttons, leave),
  );
}

function outcome({ name, value, seed }, named) {
  const fields = value && typeof value === "object" && !Array.isArray(value) ? Object.entries(value) : [[named ? name : "result", value]];
  const pairs = fields.map(([field, part]) => [field, show(part)]);
  return make("div", { class: "outcome" }, make("dl", { class: "figures" }, figures(pairs)), make("span", { class: "aside" }, `Seed ${seed}`));
}

function played(result, named) {
  const first = Math.max(0, result.transcript.length - MOST_STEPS);
  const old = seen.seed === state.play.seed ? seen.steps : 0;
  return [
    first > 0 && make("p", { class: "step" }, `${first} earlier steps are not shown.`),
    result.transcript.slice(first).map((event, at) => step(event, first + at >= old)),
    result.decision ? asking(result.decision) : outcome(result, named),
  ];
}

function head(results) {
  const { name, parameters } = results[0] ?? { name: known.rule?.name ?? "", parameters: state.parameters };
  fill($("roll-title"), state.source === "anydice" ? "AnyDice program" : name, make("small", {}, assignments(parameters).join("  ")));
  const pinned = assignments(state.choices).map((pin) => `Pinned: ${pin}.`);
  const advice = state.best && state.objective.trim() ? [`Advice is for the ${state.goal === "maximize" ? "highest" : "lowest"} mean of ${state.objective}.`] : [];
  fill($("roll-notes"), lines([...pinned, ...advice, ...new Set(results.flatMap(({ notes = [] }) => notes))]));
  $("roll").textContent = state.play ? "Roll again" : "Roll";
}

export function clearTray() {
  head([]);
  fill($("play"), make("p", { class: "empty" }, "Roll to play this rule with real dice. You are asked at each decision."));
}

export async function showRoll(signal) {
  if (!state.play) return clearTray();
  const { results } = await ask("api/roll", rollOf(state), signal);
  const wasAsking = $("play").contains(document.activeElement) || document.activeElement === $("roll");
  head(results);
  fill($("play"), results.map((result) => played(result, results.length > 1)));
  seen = { seed: state.play.seed, steps: results[0]?.transcript.length };
  logRolls(results.filter((result) => !result.decision));
  // The group takes the focus, not an option: a ring left on a button would give a secret away.
  const question = $("play").querySelector(".asking");
  if (!wasAsking) return undefined;
  (question ?? $("roll")).focus({ preventScroll: true });
  return $("play").lastElementChild?.scrollIntoView({ block: "nearest" });
}

export function startTray() {
  $("roll").addEventListener("click", () => {
    const [random] = crypto.getRandomValues(new Uint32Array(1));
    update({ play: { seed: String(random), answers: [] } });
  });
}
