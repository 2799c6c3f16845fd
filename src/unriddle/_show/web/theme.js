// Light or dark: the system's theme, unless the reader has chosen the other.

import { iconButton } from "./controls.js";

const KEY = "unriddle-theme";

/** Return the browser's storage, which a sandboxed frame or a strict setting refuses. */
function storage() {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}

export function themeButton() {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const system = () => (dark.matches ? "dark" : "light");
  const { dataset } = document.documentElement;
  let chosen = storage()?.getItem(KEY);

  function apply() {
    dataset.theme = chosen || system();
    document.dispatchEvent(new Event("theme"));
  }

  dark.addEventListener("change", apply);
  apply();
  return iconButton("theme", "Switch light and dark", () => {
    const other = dataset.theme === "dark" ? "light" : "dark";
    chosen = other === system() ? "" : other;
    apply();
    storage()?.setItem(KEY, chosen);
  });
}
