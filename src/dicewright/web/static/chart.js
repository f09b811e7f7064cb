// Draws the server's Vega-Lite chart, at the page's width and in its colours.

import { $, fill, make } from "./dom.js";
import { dressed } from "./chart_looks.js";

const RETRY_MS = 20_000;
let script = null;
let spec = null;
let drawn = null;
let turn = 0;

function loadScript() {
  script ??= new Promise((onload, reject) => {
    const onerror = () => {
      setTimeout(() => (script = null), RETRY_MS);
      reject(new Error("the chart script did not load"));
    };
    document.head.append(make("script", { src: "page/vega.js", onload, onerror }));
  });
  return script;
}

/** It draws off the page and then swaps, so that the chart never flickers and an older one never wins. */
export async function redrawChart() {
  const mine = ++turn;
  const holder = make("div", { role: "img", "aria-label": "Chart of the figures in the table below" });
  let fresh = null;
  try {
    if (spec) await loadScript();
    if (spec) {
      // Asked twice, since the chart may be withdrawn while its script loads.
      const { spec: fitted, tooltip } = dressed(spec, $("answer").clientWidth || 600);
      // With `ast`, Vega needs no eval, which the page's security policy forbids.
      fresh = await window.vegaEmbed(holder, fitted, { renderer: "svg", actions: false, ast: true, tooltip });
    }
  } catch (error) {
    console.error(error);
    fill(holder, make("p", { class: "empty" }, "The chart could not be drawn. The table below has its figures."));
    holder.removeAttribute("role");
  }
  if (mine !== turn) return fresh?.finalize();
  drawn?.finalize();
  drawn = fresh;
  document.getElementById("vg-tooltip-element")?.classList.remove("visible");
  return fill($("chart"), spec && holder);
}

export function drawChart(wanted) {
  spec = wanted;
  if (spec && !window.vegaEmbed) fill($("chart"), make("p", { class: "empty" }, "Loading the chart…"));
  return redrawChart();
}

export function startChart() {
  let width = 0;
  new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width !== width && $("answer").clientWidth) redrawChart();
    width = contentRect.width;
  }).observe($("results"));
  loadScript().catch(() => {}); // A head start; drawing tells of any failure.
}
