// gzip finds a repeat only within 32 kB, and the linker scatters the near copies that generic code compiles to.

/** The bytes behind a function in which gzip is likely to find its repeats. */
const WINDOW = 24_000;
/** A function is known by its runs of this many bytes, of which one in `SAMPLING` is kept. */
const [RUN, SAMPLING] = [7, 4];
/** A run that more functions share says nothing about any. */
const MOST_SHARERS = 300;

interface Candidate {
  index: number;
  size: number;
  runs: Run[];
  /** How many of its runs are in the window. */
  covered: number;
}

interface Run {
  sharers: Candidate[];
  /** How many of them are in the window. */
  near: number;
}

/** The indices of the bodies, in an order in which each shares as much as it can with those just before it. */
export function byLikeness(bodies: Buffer[]): number[] {
  const left = candidates(bodies);
  const [order, window] = [[] as number[], [] as Candidate[]];
  const likeness = ({ covered, runs }: Candidate) => covered / (runs.length + 8);
  for (let bytes = 0; left.length > 0;) {
    const next = left.reduce((best, one) => (likeness(one) > likeness(best) ? one : best));
    left.splice(left.indexOf(next), 1);
    order.push(next.index);
    window.push(next);
    bytes += count(next, 1);
    while (bytes > WINDOW && window.length > 1) bytes += count(window.shift() as Candidate, -1);
  }
  return order;
}

/** Counts a function into the window or out of it, and gives the change in the window's size. */
function count({ runs, size }: Candidate, sign: 1 | -1): number {
  for (const run of runs) {
    const wasNear = run.near > 0;
    run.near += sign;
    if (wasNear === run.near > 0 || run.sharers.length > MOST_SHARERS) continue;
    for (const sharer of run.sharers) sharer.covered += sign;
  }
  return sign * size;
}

function candidates(bodies: Buffer[]): Candidate[] {
  const known = new Map<number, Run>();
  return bodies.map((body, index) => {
    const candidate: Candidate = { index, size: body.length, runs: [], covered: 0 };
    for (const hash of sampledRuns(body)) {
      const run = known.get(hash) ?? { sharers: [], near: 0 };
      known.set(hash, run);
      run.sharers.push(candidate);
      candidate.runs.push(run);
    }
    return candidate;
  });
}

function sampledRuns(body: Buffer): Set<number> {
  const hashes = new Set<number>();
  for (let start = 0; start + RUN <= body.length; start++) {
    let hash = 0;
    for (let at = start; at < start + RUN; at++) hash = Math.imul(hash ^ (body[at] ?? 0), 0x9e3779b1);
    if ((hash >>> 20) % SAMPLING === 0) hashes.add(hash);
  }
  return hashes;
}
