// Fits a chart that was made for a file to the page: its sizes and colours, never its data.

import { isDark } from "./theme.js";

const ON_DARK = { "#0072b2": "#3fa3e0", "#56b4e9": "#b5e0fa", "#009e73": "#2cc295", "#000000": "#ffffff", "#222": "#e6e9ed" };
const NARROW = 560;
const AXES = 75;

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const isHeat = (panel) => panel.layer[0].encoding.y?.field === "row";

/** Lightens the marks. Data and domains are left alone: they hold users' text, which may spell a colour too. */
function lightened(part) {
  if (Array.isArray(part)) return part.map(lightened);
  if (typeof part === "string") return Object.hasOwn(ON_DARK, part) ? ON_DARK[part] : part;
  if (!part || typeof part !== "object") return part;
  const left = ["data", "domain", "title", "values"];
  return Object.fromEntries(Object.entries(part).map(([key, value]) => [key, left.includes(key) ? value : lightened(value)]));
}

function fitPanel(panel, room, alone) {
  if (isHeat(panel)) {
    const scale = Math.min(1.8, (room - (room < NARROW ? AXES : 2 * AXES + 30)) / panel.width);
    // Squares too small for their figures keep only their colour; the table has the figures.
    const layer = scale < 0.75 ? panel.layer.slice(0, 1) : panel.layer;
    return { ...panel, layer, width: panel.width * scale, height: panel.height * Math.max(1, Math.min(scale, 1.35)) };
  }
  if (!alone) return { ...panel, width: room - AXES, height: 170 };
  return { ...panel, width: room, height: room < NARROW ? 220 : 280, autosize: { type: "fit-x", contains: "padding" } };
}

export function dressed(made, width) {
  const spec = isDark() ? lightened(made) : structuredClone(made);
  const [ink, faint, line, edge] = ["ink", "faint", "line", "edge"].map(colour);
  const text = { labelColor: faint, titleColor: ink, labelFontSize: 12, titleFontWeight: 600 };
  const heat = isHeat(spec.concat?.[0] ?? spec);
  const side = heat ? { orient: width < NARROW ? "top" : "right" } : { orient: "top", columns: width < NARROW ? 1 : 4, labelColor: ink, labelLimit: width < NARROW ? width - 90 : 260 };
  spec.config = {
    ...spec.config,
    background: "transparent",
    padding: 4,
    font: getComputedStyle(document.body).fontFamily,
    title: { ...spec.config.title, color: ink },
    axis: { ...spec.config.axis, ...text, gridColor: line, domainColor: edge, tickColor: edge, titleLimit: width - AXES },
    legend: { ...spec.config.legend, ...text, ...side },
  };
  const tooltip = { theme: isDark() ? "dark" : "light" };
  if (!spec.concat) return { spec: fitPanel(spec, width, true), tooltip };
  const columns = width < 1.3 * NARROW || heat ? 1 : 2;
  const concat = spec.concat.map((panel) => fitPanel(panel, (width - spec.spacing * (columns - 1)) / columns, false));
  return { spec: { ...spec, columns, concat }, tooltip };
}
