// Runs before a page's own script. It notes what goes wrong, and lists the faults of each state.
// `faults` holds for every page in every state, so the tests call it after each act.

window.watch = (() => {
  const SECTIONS = "body > header, .card";
  const noted = [];
  for (const level of ["error", "warn", "log", "info"]) {
    console[level] = (...words) => noted.push(`console: ${words.join(" ")}`);
  }
  addEventListener("error", (event) => noted.push(event.error?.stack ?? event.message));
  addEventListener("unhandledrejection", ({ reason }) => noted.push(`rejected: ${reason}`));
  // The policy refuses every request, so any attempt ends up here.
  addEventListener("securitypolicyviolation", (event) => noted.push(`asked: ${event.blockedURI}`));

  let clicked = false;
  addEventListener("click", (event) => (clicked ||= event.isTrusted), true);

  /** The texts that are now on each canvas. */
  const painted = new Map();
  const { fillText, reset } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.reset = function () {
    painted.set(this.canvas, []);
    reset.call(this);
  };
  CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
    const { width, actualBoundingBoxAscent, actualBoundingBoxDescent } = this.measureText(text);
    const left = x - width * ({ center: 0.5, right: 1 }[this.textAlign] ?? 0);
    const at = (...point) => this.getTransform().transformPoint(new DOMPoint(...point));
    const from = at(left, y - actualBoundingBoxAscent);
    const to = at(left + width, y + actualBoundingBoxDescent);
    const box = new DOMRect(from.x, from.y, to.x - from.x, to.y - from.y);
    painted.get(this.canvas)?.push({ text, box });
    fillText.call(this, text, x, y);
  };

  const isShown = (node) => node.checkVisibility({ visibilityProperty: true });
  const shown = (selector) => [...document.querySelectorAll(selector)].filter(isShown);
  const nameOf = (node) => node.ariaLabel ?? node.labels?.[0]?.textContent ?? node.textContent;
  const describe = (node) => `<${node.localName} ${node.classList}> ${nameOf(node).slice(0, 30)}`;
  const outAcross = (box, edge) => box.left < edge.left - 1.5 || box.right > edge.right + 1.5;
  const outDown = (box, edge) => box.top < edge.top - 1.5 || box.bottom > edge.bottom + 1.5;

  function* texts() {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const text = walker.currentNode;
      if (text.data.trim() && isShown(text.parentElement)) yield text;
    }
  }

  /** Text must lie within its control, cell, drawing or card, and a short number on one line. */
  function* clippedText() {
    const range = new Range();
    for (const text of texts()) {
      range.selectNodeContents(text);
      const box = range.getBoundingClientRect();
      const holder = text.parentElement.closest("button, td, th, svg, .card, body");
      const edge = holder.getBoundingClientRect();
      if (box.width && (outAcross(box, edge) || (outDown(box, edge) && !holder.matches(".card")))) {
        yield `"${text.data}" runs out of ${describe(holder)}`;
      }
      if (range.getClientRects().length < 2) continue;
      for (const { 0: digits, index } of text.data.matchAll(/(?<![\d,])\d{2,7}(?![\d,])/g)) {
        range.setStart(text, index);
        range.setEnd(text, index + digits.length);
        const lines = [...range.getClientRects()].filter((line) => line.width > 1);
        if (new Set(lines.map((line) => line.top)).size > 1) yield `${digits} is broken in two`;
      }
    }
    for (const canvas of shown("canvas")) {
      const edge = new DOMRect(0, 0, canvas.width, canvas.height);
      for (const { text, box } of painted.get(canvas) ?? []) {
        if (outAcross(box, edge) || outDown(box, edge)) yield `"${text}" runs off its canvas`;
      }
    }
  }

  /** Nothing scrolls sideways, but for a field whose text is longer than the screen is wide. */
  function* overflows() {
    for (const node of [document.documentElement, ...shown("body *")]) {
      if (node.scrollWidth <= node.clientWidth + 1 || !(node instanceof HTMLElement)) continue;
      if (node.matches("input") && node.value.length > 20) continue;
      const scrolls = node.matches("html, .card") || getComputedStyle(node).overflowX !== "visible";
      if (scrolls) yield `${describe(node)} scrolls sideways`;
    }
  }

  function* smallTargets() {
    if (innerWidth >= 900) return;
    for (const node of shown("button, input, .picker tbody tr, .strip g")) {
      const { width, height } = node.getBoundingClientRect();
      if (Math.min(width, height) < 43.5) yield `${describe(node)} is ${width} by ${height}`;
    }
  }

  function* spoilers(secret) {
    if (!secret) return;
    const labels = shown("[aria-label]").map(nameOf);
    const answers = shown(".answers p").map(() => "the answers");
    const all = [...[...texts()].map((text) => text.data), ...labels].join("\n");
    const found = [...answers, ...(all.match(new RegExp(secret, "gi")) ?? [])];
    yield* found.map((each) => `"${each}" shows unasked`);
  }

  const find = (target) =>
    shown("button, input, textarea").find((node) => nameOf(node) === target) ??
    (/^[.#a-z]/.test(target) ? shown(target)[0] : undefined);

  return {
    find,
    painted: (selector) => painted.get(find(selector)).map(({ text }) => text),
    texts: (selector) => shown(selector).map((node) => node.textContent),
    faults: (secret) => [
      ...noted.splice(0),
      ...clippedText(),
      ...overflows(),
      ...smallTargets(),
      ...spoilers(secret),
    ],

    /** Return each kind of element in sight, with its section: what axe-core's verdict rests on. */
    kinds() {
      const states = ["class", "role", "aria-pressed", "aria-invalid", "data-tone", "data-state"];
      const kindOf = (node) => [node.localName, ...states.map((each) => node.getAttribute(each))];
      const { theme } = document.documentElement.dataset;
      const found = {};
      for (const [at, section] of shown(SECTIONS).entries()) {
        for (const node of [...section.querySelectorAll("*")].filter(isShown)) {
          found[`${theme} ${kindOf(node.parentElement)} ${kindOf(node)}`] ??= at;
        }
      }
      return found;
    },

    /** Return axe-core's serious and critical findings in some sections, or in the whole page. */
    async audit(places) {
      const context = places?.map((at) => shown(SECTIONS)[at]) ?? document;
      const options = { resultTypes: ["violations", "incomplete"], preload: false, iframes: false };
      const { violations, incomplete } = await axe.run(context, options);
      const crashed = incomplete.find((rule) => rule.error);
      if (crashed) throw new Error(`axe-core's ${crashed.id}: ${crashed.error.message}`);
      return violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
    },

    /** Wait for the click of a tap, if there was one, and for the next frame. */
    async afterAct(tapped, secret) {
      while (tapped && !clicked) await new Promise((go) => setTimeout(go, 1));
      clicked = false;
      await new Promise((go) => requestAnimationFrame(() => setTimeout(go)));
      return [this.faults(secret), this.kinds()];
    },

    isInView(target) {
      const { top, bottom } = find(target).getBoundingClientRect();
      return top >= -1 && bottom <= innerHeight + 1;
    },

    /** Return a point of a node, by shares of its sides, scrolling only if it cannot be hit. */
    aim(target, across, down) {
      const node = find(target);
      if (!node) throw new Error(`nothing in sight is called ${target}`);
      for (const block of ["nearest", "center"]) {
        if (block === "center" || !this.isInView(target)) node.scrollIntoView({ block });
        const { x, y, width, height } = node.getBoundingClientRect();
        const point = [x + across * width, y + down * height].map(Math.round);
        if (node.contains(document.elementFromPoint(...point))) return point;
      }
      throw new Error(`${target} is covered`);
    },
  };
})();
