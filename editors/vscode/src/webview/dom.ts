// Building the page. Strings become text nodes, and never markup.

export function byId(id: string): HTMLElement {
  return typedById(id, HTMLElement);
}

export function typedById<T extends HTMLElement>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof type)) {
    throw new Error(`The page has no ${type.name} #${id}.`);
  }
  return found;
}

export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** Leaves unchanged text alone, since a screen reader reads out each change to a status. */
export function setText(id: string, text: string): void {
  const target = byId(id);
  if (target.textContent !== text) {
    target.textContent = text;
  }
}

const drawn = new WeakMap<HTMLElement, string>();

/** Return whether `data` differs from what this element was last drawn from. */
function hasChanged(target: HTMLElement, data: unknown): boolean {
  const before = drawn.get(target);
  drawn.set(target, JSON.stringify(data));
  return drawn.get(target) !== before;
}

/** Redraws only if `data` changed. Focus goes back to the control with the same `data-key`, or else the nearest. */
export function redraw(id: string, data: unknown, draw: () => (Node | string)[]): void {
  const target = byId(id);
  if (!hasChanged(target, data)) {
    return;
  }
  const controls = () => [...target.querySelectorAll<HTMLElement>("[data-key]")];
  const before = controls();
  // Focus is only put back, and never taken from the editor.
  const index = document.hasFocus() ? before.findIndex((each) => each === document.activeElement) : -1;
  target.replaceChildren(...draw());
  if (index >= 0) {
    const after = controls();
    const same = after.find((each) => each.dataset.key === before[index]?.dataset.key);
    const next = same ?? after[index] ?? after.at(-1) ?? target.closest("details")?.querySelector("summary");
    next?.focus({ preventScroll: true });
  }
}

/** `blank` labels the choice of no value. A value that is no longer on offer stays in view. */
export function fillSelect(select: HTMLSelectElement, choices: string[], value?: string | null, blank?: string): void {
  const values = [...new Set([...(blank || !value ? [""] : []), ...choices, value ?? ""])];
  if (hasChanged(select, values)) {
    select.replaceChildren(...values.map((each) => new Option(each || (blank ?? "(default)"), each)));
  }
  select.value = value ?? "";
}
