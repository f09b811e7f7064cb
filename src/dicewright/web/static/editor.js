// A text box that can mark an error at its place. The mark is drawn on a copy of the text behind the box.

import { fill, make, setValue } from "./dom.js";
import { splitAt } from "./problems.js";

export function setText(box, text) {
  setValue(box, text);
  if (box.copied === text) return;
  box.copied = text;
  markPlace(box, null);
}

export function markPlace(box, place) {
  const lines = box.value.split("\n");
  const copy = box.previousElementSibling;
  box.setAttribute("aria-invalid", Boolean(place));
  // The space at the end keeps an empty last line from collapsing.
  if (!place?.line || place.line > lines.length) return fill(copy, `${box.value} `);
  const line = lines[place.line - 1];
  // Notation is read without the spaces that it starts with.
  const skipped = place.column && place.text ? Math.max(0, line.indexOf(place.text)) : 0;
  const [before, at, after] = splitAt(line, { ...place, column: place.column && place.column + skipped });
  const above = [...lines.slice(0, place.line - 1), before].join("\n");
  const below = [after, ...lines.slice(place.line)].join("\n");
  return fill(copy, above, make("mark", {}, at || "\u00a0"), `${below} `);
}
