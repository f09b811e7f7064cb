// Brings the results up to date after each change. A new request cancels the one before.

import { describeRule, scoutDecisions } from "./describe.js";
import { $ } from "./dom.js";
import { markPlace } from "./editor.js";
import { showProblem } from "./problems.js";
import { isBlank } from "./questions.js";
import { clearView, markStale, showView } from "./results.js";
import { newestOnly } from "./server.js";
import { onChange, state, update } from "./state.js";
import { EXPRESSIONS, firstSettings } from "./toolbar.js";
import { clearTray, showRoll } from "./tray.js";

const TYPING_MS = 250;
const MOVING_MS = 20;
const nextSignal = newestOnly();
let timer;

function simulation(problem) {
  const act = () => update({ samples: "10000" });
  const helps = problem?.hint?.includes("--samples") && !state.samples && state.source !== "anydice";
  return helps ? { text: "Simulate 10,000 plays", act } : null;
}

/** An error in the rule goes beside the rule, and any other above the results. */
function report(problem, ofRule) {
  const place = problem?.place;
  const faulty = EXPRESSIONS.filter((key) => place?.text && !place.source && state[key].includes(place.text));
  const typed = state.source !== "gallery";
  const inText = ofRule || (typed && !faulty.length && Boolean(place?.text) && state[state.source].includes(place.text));
  showProblem($("rule-problem"), inText && problem, simulation(problem));
  showProblem($("problem"), !inText && problem, simulation(problem));
  if (typed) markPlace($(state.source), inText && place);
  for (const key of EXPRESSIONS) $(key).setAttribute("aria-invalid", !inText && faulty.includes(key));
  if (!problem) return;
  markStale();
  clearTray();
}

async function refresh(signal) {
  let ofRule = true;
  try {
    if (isBlank(state)) {
      clearView("Type a rule to see its odds.");
      clearTray();
    } else {
      await describeRule(signal);
      ofRule = false;
      if (firstSettings()) update(firstSettings(), { quiet: true });
      await (state.tab === "roll" ? showRoll(signal) : showView(signal));
    }
    signal.throwIfAborted();
    report(null, false);
  } catch (problem) {
    if (signal.aborted) return;
    report(problem, ofRule);
  }
  $("results").setAttribute("aria-busy", false);
  if (!ofRule) scoutDecisions(signal).catch(() => {}); // Whatever is wrong, the view has just said it.
}

export function startRefreshing() {
  onChange((how) => {
    if (!how || how.quiet) return;
    const signal = nextSignal();
    if (how.newRule || how.newView) {
      clearView();
      report(null, false);
    }
    if (how.newRule) clearTray();
    $("results").setAttribute("aria-busy", true);
    clearTimeout(timer);
    timer = setTimeout(() => refresh(signal), how.typing ? TYPING_MS : MOVING_MS);
  });
}
