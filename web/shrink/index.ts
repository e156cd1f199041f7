// Makes the module a sixth smaller to download, without changing any of its code.

import binaryen from "binaryen";
import type { Plugin } from "vite";

import { bodies, CUSTOM, join, namesSection, sections } from "./format.ts";
import { byLikeness } from "./order.ts";

/** plotters links wasm-bindgen, whose exports and custom section are for a tool that this site does not run. */
const USED_EXPORTS = ["memory", "serve"];

export function shrinkModule(): Plugin {
  return {
    name: "shrink-module",
    generateBundle(_, bundle) {
      for (const file of Object.values(bundle)) {
        if (file.type === "asset" && file.fileName.endsWith(".wasm")) file.source = shrunk(Buffer.from(file.source));
      }
    },
  };
}

function shrunk(linked: Buffer): Buffer {
  let imported = 0;
  const used = rewritten(linked, (module) => {
    const name = (_: unknown, index: number) => binaryen.getExportInfo(module.getExportByIndex(index)).name;
    const exported = Array.from({ length: module.getNumExports() }, name);
    for (const unused of exported.filter((one) => !USED_EXPORTS.includes(one))) module.removeExport(unused);
    module.runPasses(["remove-unused-module-elements", "duplicate-function-elimination"]);
    imported = module.getNumFunctions();
  });
  const defined = bodies(used);
  imported -= defined.length;
  // Binaryen orders functions only by name, so each is named after the place that it is to have.
  const names = byLikeness(defined).map((index, place) => [imported + index, `f${1e6 + place}`] as const);
  const named = join([...sections(used), namesSection(names.toSorted(([a], [b]) => a - b))]);
  const ordered = rewritten(named, (module) => module.runPasses(["reorder-functions-by-name"]));
  return join(sections(ordered).filter(({ id }) => id !== CUSTOM));
}

function rewritten(bytes: Buffer, change: (module: binaryen.Module) => void): Buffer {
  const module = binaryen.readBinary(bytes);
  change(module);
  const result = Buffer.from(module.emitBinary());
  module.dispose();
  return result;
}
