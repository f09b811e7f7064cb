// The browser's storage, which may be switched off or full. The page works without it.

export function recall(store, key) {
  try {
    return JSON.parse(window[store].getItem(`dicewright.${key}`));
  } catch {
    return null;
  }
}

export function remember(store, key, value) {
  try {
    window[store].setItem(`dicewright.${key}`, JSON.stringify(value));
  } catch {
    // It then lasts until the next reload.
  }
}
