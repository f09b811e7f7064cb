// Saves the view as CSV, SVG, PNG or JSON. The server makes the file, as it does for the command line.

import { $, make, toast } from "./dom.js";
import { showProblem } from "./problems.js";
import { viewOf } from "./questions.js";
import { send } from "./server.js";
import { state } from "./state.js";

async function download(format) {
  const rule = state.source === "gallery" ? state.target : state.source === "notation" ? state.notation : state.source;
  const view = viewOf(state);
  const name = `${rule.replace(/[^\p{L}\p{N}_]+/gu, "-").slice(0, 60)}-${view.view}.${format}`;
  toast(`Making ${name}…`);
  try {
    const href = URL.createObjectURL(await (await send("page/view", { ...view, format })).blob());
    make("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    toast(`Downloaded ${name}`);
  } catch (problem) {
    toast("");
    showProblem($("problem"), problem);
  }
}

export function startDownloads() {
  for (const button of $("downloads").querySelectorAll("button")) button.addEventListener("click", () => download(button.dataset.value));
}
