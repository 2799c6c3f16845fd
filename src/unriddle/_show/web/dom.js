// Build elements. A string only ever becomes a text node, so a user's text stays text.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/**
 * Set attributes. `false` and `undefined` remove one, and a name such as `--size` is a CSS variable.
 * @template {HTMLElement | SVGElement} T
 * @param {T} node
 * @param {Attributes} attributes
 */
export function set(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("--")) node.style.setProperty(name, String(value));
    else if (name.startsWith("aria-") && value !== undefined) node.setAttribute(name, `${value}`);
    else if (value === false || value === undefined) node.removeAttribute(name);
    else node.setAttribute(name, value === true ? "" : String(value));
  }
  return node;
}

/**
 * Replace a node's children.
 * @template {Element} T
 * @param {T} node
 * @param {Child[]} children
 */
export function fill(node, ...children) {
  node.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} attributes or just the class
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  const given = typeof attributes === "string" ? { class: attributes } : attributes;
  return fill(set(document.createElement(tag), given), ...children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(set(node, attributes), ...children);
}

/**
 * A titled section. `tools` stand beside the title.
 * @param {string} name its class
 * @param {Child} title
 * @param {Child[]} tools
 * @param {Child[]} children
 */
export function card(name, title, tools, ...children) {
  const head = html("header", {}, html("h2", {}, title), html("div", "row", ...tools));
  return html("section", `card ${name}`, head, ...children);
}

/** @param {Child[]} children */
export function row(...children) {
  return html("div", "row", ...children);
}

/**
 * Keep the class "wrapped" on a node for as long as its content is too wide without it.
 * @param {HTMLElement} node
 * @returns {() => void} to call when the content has changed
 */
export function wrapWhenTooWide(node) {
  const refit = () => {
    node.classList.remove("wrapped");
    node.classList.toggle("wrapped", node.scrollWidth > node.clientWidth);
  };
  // A ruler of no height is watched, since wrapping changes the node's own height.
  const ruler = html("div");
  node.prepend(ruler);
  new ResizeObserver(refit).observe(ruler);
  return refit;
}

/** Scroll the page no further than shows a node whole. */
export function bringIntoView(/** @type {Element} */ node) {
  node.scrollIntoView({ block: "nearest" });
}

/**
 * A number under its label.
 * @param {string} label
 * @param {Child} value
 */
export function stat(label, value) {
  return html("div", "stat", html("span", {}, label), html("b", {}, value));
}

/**
 * The key to a drawing.
 * @param {Record<string, string>} colours each label's CSS variable
 */
export function legend(colours) {
  const entry = (/** @type {[string, string]} */ [label, colour]) =>
    html("span", { "--swatch": `var(--${colour})` }, label);
  return html("p", "legend", ...Object.entries(colours).map(entry));
}
