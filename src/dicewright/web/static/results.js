// Shows the view that the server worked out.

import { blocks, figures, lines } from "./blocks.js";
import { drawChart } from "./chart.js";
import { $, fill, make } from "./dom.js";
import { viewOf } from "./questions.js";
import { ask } from "./server.js";
import { known, learn, state } from "./state.js";

let showing = false;

function advice() {
  if (state.tab === "best" && !state.objective.trim()) return "Give an objective, or pick a field above, to see the best way to play.";
  if (state.tab === "sweep" && !state.sweep) return "This rule has no parameters to sweep. Pin variants under Odds to compare them.";
  return null;
}

/** With `text`, that stands in place of a result. */
export function clearView(text = null) {
  showing = false;
  drawChart(null);
  $("advice").textContent = text;
  $("advice").hidden = !text;
  $("answer").hidden = true;
  $("stale").hidden = true;
}

/** After an error the last good result stays, marked as such. */
export function markStale() {
  if (!showing) clearView("There is no result until this is put right.");
  $("answer").classList.add("stale");
  $("stale").hidden = !showing;
  $("downloads").inert = true;
}

export async function showView(signal) {
  if (advice()) return clearView(advice());
  const view = await ask("page/view", viewOf(state), signal);
  if (view.advice) return clearView(view.advice);
  showing = true;
  $("advice").hidden = $("stale").hidden = true;
  $("answer").hidden = $("downloads").inert = false;
  $("answer").classList.remove("stale");
  fill($("title"), view.title, make("small", {}, view.subtitle));
  fill($("conditions"), lines(view.conditions));
  fill($("figures"), figures(view.figures));
  fill($("strategy"), blocks(view.strategy));
  fill($("tables"), blocks(view.tables));
  document.title = `${view.title} – Dicewright`;
  learn({ used: view.used, fields: view.fields ?? known.fields });
  $("caption").textContent = view.caption;
  return drawChart(view.chart);
}
