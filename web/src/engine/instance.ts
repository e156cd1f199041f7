// One instance of the module, which answers on the thread that calls it.

import type { Event, Request } from "./protocol";

export interface Progress {
  steps: number;
  bytes: number;
}

export interface Listener {
  event(event: Event): void;
  progress?(progress: Progress): void;
}

export type Serve = (request: Request, listener: Listener) => void;

export async function instantiate(module: WebAssembly.Module): Promise<Serve> {
  const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
  let current: { request: Uint8Array; listener: Listener };
  // An address past 2 GiB arrives as a negative number.
  const bytes = (address: number, length: number) => new Uint8Array(exports.memory.buffer, address >>> 0, length);
  const imports: WebAssembly.Imports = {
    host: {
      read: (address: number) => bytes(address, current.request.length).set(current.request),
      write: (address: number, length: number) =>
        current.listener.event(JSON.parse(decoder.decode(bytes(address, length))) as Event),
      milliseconds: () => performance.now(),
      progress: (steps: number, used: number) => current.listener.progress?.({ steps, bytes: used >>> 0 }),
    },
  };
  // plotters links wasm-bindgen to measure text on a page, which no plot of ours asks for.
  for (const wanted of WebAssembly.Module.imports(module)) {
    (imports[wanted.module] ??= {})[wanted.name] ??= () => {
      throw new Error(`the module called ${wanted.name}`);
    };
  }
  const instance = await WebAssembly.instantiate(module, imports);
  const exports = instance.exports as { memory: WebAssembly.Memory; serve: (length: number) => void };
  return (request, listener) => {
    current = { request: encoder.encode(JSON.stringify(request, wellFormed)), listener };
    exports.serve(current.request.length);
  };
}

/** The module refuses half of a surrogate pair, which a link or a cut in a long line can hold. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.toWellFormed() : value;
}

/** The events of a request that takes no time to speak of. */
export function collect(serve: Serve, request: Request): Event[] {
  const events: Event[] = [];
  serve(request, { event: (event) => events.push(event) });
  return events;
}
