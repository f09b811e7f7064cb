// Light or dark: the system's choice, until the user makes their own.

import { $ } from "./dom.js";
import { recall, remember } from "./storage.js";

const system = matchMedia("(prefers-color-scheme: dark)");
let chosen = recall("localStorage", "theme");

export const isDark = () => (chosen ? chosen === "dark" : system.matches);

export function startTheme(onSwitch) {
  const apply = () => {
    document.documentElement.dataset.theme = isDark() ? "dark" : "light";
    $("theme").textContent = isDark() ? "Light" : "Dark";
    onSwitch();
  };
  $("theme").addEventListener("click", () => {
    chosen = isDark() ? "light" : "dark";
    remember("localStorage", "theme", chosen);
    apply();
  });
  system.addEventListener("change", apply);
  apply();
}
