// Plots and state graphs.

import { button, type Child, h, withArrowKeys } from "../dom";
import { last, textOf } from "../engine/protocol";
import { words } from "../words";
import type { View } from "./context";
import { basis, tableBasis } from "./grounds";
import { card, clip, downloads } from "./pieces";

export const plot: View = (context) => {
  const svg = textOf(context.events);
  if (context.isWorking || !svg) return null;
  const src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  const image = h("img", { src, alt: words.plotOf(context.inquiry.family) });
  return card("", paper(image), tableBasis(context), downloads(context, ["SVG", "svg", svg]));
};

export const graph: View = (context) => {
  const [found, layout] = [last(context.events, "graph"), last(context.events, "layout")];
  const picture = found?.records[0];
  if (!found || !picture || !layout) return null;
  // Graphviz wrote this markup, and the library quoted the user's text for it.
  const drawing = new DOMParser().parseFromString(layout.svg, "image/svg+xml").documentElement;
  for (const node of drawing.querySelectorAll<SVGGElement>("g.node")) {
    const position = picture.positions[Number(node.querySelector("title")?.textContent?.slice(1))]?.position;
    if (position === undefined) continue;
    const open = () => context.ask({ command: "explain", position });
    Object.assign(node, { role: "button", ariaLabel: clip(position) });
    node.addEventListener("click", open);
    node.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      open();
    });
  }
  // Their text is the names that DOT gives the nodes.
  for (const title of drawing.querySelectorAll("title")) title.remove();
  const files = downloads(
    context,
    ["SVG", "svg", layout.svg],
    ["DOT", "dot", found.text],
    ["Mermaid", "mmd", found.mermaid],
  );
  return card("", paper(drawing), basis(found.grounds), files);
};

function paper(picture: Element): Child {
  const sheet = withArrowKeys(h("div", "paper", picture));
  const zoom = button("small", () => (zoom.ariaPressed = String(sheet.classList.toggle("actual"))), words.zoom);
  zoom.ariaPressed = "false";
  return [h("div", "bar", zoom), sheet];
}
