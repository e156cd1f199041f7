// Building elements. A string always becomes a text node, so nothing that a user wrote is read as markup.

export type Child = Node | string | false | null | undefined | Child[];

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: string | Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  fill(element, children);
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  const content = document.createDocumentFragment();
  const add = (child: Child): void =>
    Array.isArray(child) ? child.forEach(add) : void (child && content.append(child));
  add(children);
  element.replaceChildren(content);
}

export function button(className: string, onclick: () => void, ...children: Child[]): HTMLButtonElement {
  return h("button", { type: "button", className, onclick }, children);
}

export function select<T extends string>(
  choices: Record<T, string>,
  chosen: T,
  choose: (value: T) => void,
): HTMLSelectElement {
  const options = Object.entries<string>(choices).map(([value, label]) =>
    h("option", { value, selected: value === chosen }, label),
  );
  const element = h("select", {}, options);
  element.addEventListener("change", () => choose(element.value as T));
  return element;
}

/** Refills an element, and puts the focus back on the control that now stands where the focused one stood. */
export function refill(element: HTMLElement, ...children: Child[]): void {
  const controls = () => [...element.querySelectorAll<HTMLElement>("button, input, select, summary")];
  const index = controls().findIndex((control) => control === document.activeElement);
  fill(element, children);
  if (index >= 0) controls()[index]?.focus({ preventScroll: true });
}

/** Makes the buttons within one stop for the Tab key, with the arrow keys moving among them as they lie on screen. */
export function withArrowKeys<T extends HTMLElement>(container: T): T {
  const buttons = () => [...container.querySelectorAll<HTMLElement>("button:enabled, [role=button]")];
  const all = buttons();
  let stop = all.find((one) => one.ariaSelected === "true" || one.ariaCurrent === "true") ?? all[0];
  for (const one of all) one.tabIndex = one === stop ? 0 : -1;
  container.addEventListener("focusin", ({ target }) => {
    const focused = buttons().find((one) => one === target);
    if (!focused) return;
    if (stop) stop.tabIndex = -1;
    (stop = focused).tabIndex = 0;
  });
  container.addEventListener("keydown", (event) => {
    if (!stop || event.target !== stop || event.altKey || event.metaKey) return;
    const [list, box] = [buttons(), stop.getBoundingClientRect()];
    const [before, after] = [list.slice(0, list.indexOf(stop)).toReversed(), list.slice(list.indexOf(stop) + 1)];
    const moves: Record<string, () => HTMLElement | undefined> = {
      ArrowLeft: () => before[0],
      ArrowRight: () => after[0],
      ArrowUp: () => nearestOnNextLine(before, box),
      ArrowDown: () => nearestOnNextLine(after, box),
      Home: () => list[0],
      End: () => list.at(-1),
    };
    if (!(event.key in moves)) return;
    event.preventDefault();
    moves[event.key]?.()?.focus();
  });
  return container;
}

function nearestOnNextLine(candidates: HTMLElement[], from: DOMRect): HTMLElement | undefined {
  let best: { element: HTMLElement; box: DOMRect } | undefined;
  for (const element of candidates) {
    const box = element.getBoundingClientRect();
    if (Math.abs(box.top - from.top) < 2) continue;
    if (best && Math.abs(box.top - best.box.top) >= 2) break;
    if (!best || Math.abs(box.left - from.left) < Math.abs(best.box.left - from.left)) best = { element, box };
  }
  return best?.element;
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
