// The little of WebAssembly's binary format that Binaryen gives no access to.

const HEADER = Buffer.from("\0asm\x01\0\0\0");
export const CUSTOM = 0;
const CODE = 10;
const FUNCTION_NAMES = 1;

export interface Section {
  id: number;
  content: Buffer;
}

class Reader {
  at = 0;

  constructor(readonly bytes: Buffer) {}

  /** In unsigned LEB128. */
  number(): number {
    for (let value = 0, weight = 1; ; weight *= 128) {
      const byte = this.bytes.readUInt8(this.at++);
      value += (byte % 128) * weight;
      if (byte < 128) return value;
    }
  }

  /** Bytes that follow their count. */
  vector(): Buffer {
    const length = this.number();
    return this.bytes.subarray(this.at, (this.at += length));
  }
}

function number(value: number): Buffer {
  return value < 128 ? Buffer.of(value) : Buffer.concat([Buffer.of(128 + (value % 128)), number(value >>> 7)]);
}

function vector(bytes: Buffer): Buffer {
  return Buffer.concat([number(bytes.length), bytes]);
}

export function sections(module: Buffer): Section[] {
  const [reader, found] = [new Reader(module.subarray(HEADER.length)), [] as Section[]];
  while (reader.at < reader.bytes.length) found.push({ id: reader.number(), content: reader.vector() });
  return found;
}

export function join(all: Section[]): Buffer {
  return Buffer.concat([HEADER, ...all.flatMap(({ id, content }) => [number(id), vector(content)])]);
}

/** Those of the functions that are not imported. */
export function bodies(module: Buffer): Buffer[] {
  const reader = new Reader(sections(module).find(({ id }) => id === CODE)?.content ?? number(0));
  return Array.from({ length: reader.number() }, () => reader.vector());
}

/** The indices must ascend. */
export function namesSection(names: (readonly [index: number, name: string])[]): Section {
  const entries = names.flatMap(([index, name]) => [number(index), vector(Buffer.from(name))]);
  const table = Buffer.concat([number(names.length), ...entries]);
  return { id: CUSTOM, content: Buffer.concat([vector(Buffer.from("name")), number(FUNCTION_NAMES), vector(table)]) };
}
