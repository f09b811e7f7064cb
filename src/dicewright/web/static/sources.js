// Where the rule comes from: the gallery, or one of the three editors.

import { $, button, fill, make, rebuild, setValue } from "./dom.js";
import { setText } from "./editor.js";
import { segments } from "./segments.js";
import { DRAFTS, NOTATIONS } from "./starters.js";
import { known, onChange, state, switchRule, updateRule } from "./state.js";

export function startSources() {
  const showSource = segments($("sources"), (source) => source !== state.source && switchRule({ source }));
  for (const source in DRAFTS) {
    const box = $(source);
    for (const habit of ["autocapitalize", "autocomplete", "autocorrect"]) box.setAttribute(habit, "off");
    box.spellcheck = false;
    box.addEventListener("input", () => updateRule({ [source]: box.value }, { typing: true }));
  }
  $("notation").addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  fill($("notation-examples"), NOTATIONS.map((notation) => button({ onclick: () => updateRule({ notation }) }, notation)));
  $("dialect").addEventListener("change", () => updateRule({ dialect: $("dialect").value }));
  $("ability").addEventListener("change", () => updateRule({ ability: $("ability").value, show: "", where: "" }));

  onChange(() => {
    showSource(state.source);
    for (const part of document.querySelectorAll("[data-source]")) part.hidden = part.dataset.source !== state.source;
    document.querySelector("main").classList.toggle("writing", ["anydice", "abilities"].includes(state.source));
    for (const source in DRAFTS) setText($(source), state[source]);
    setValue($("dialect"), state.dialect);
    $("ability-row").hidden = known.entries.length < 2;
    rebuild($("ability"), known.entries, () => known.entries.map((name) => make("option", { value: name }, name)));
    setValue($("ability"), state.ability);
  });
}
