// Questions to start from.

import type { Listing } from "./engine/protocol";
import { BLANK_INQUIRY, type Inquiry, type Queries, type Sheet } from "./storage/sheet";
import { isChinese, words } from "./words";
import { tour } from "./words/tour";

/** What the catalogue does not say of a bundled game: its Chinese name, and a family, unless it is `NAME(n)`. */
const BUNDLED: Record<string, [chinese: string, family?: string]> = {
  all_but: ["禁取游戏", "all_but(n, [2, 3, 7]) for n in 0..59"],
  bash: ["巴什博弈", "bash(n, m) for m in 1..8, n in 0..15"],
  chomp: ["Chomp 巧克力", "chomp([a, b]) for a in 1..12, b in 0..a"],
  cram: ["Cram 骨牌", "cram(rect(r, c)) for r in 1..4, c in 1..5"],
  dawsons_chess: ["道森棋"],
  dawsons_kayles: ["道森 Kayles"],
  euclid: ["欧几里得游戏", "euclid(a, b) for a in 1..15, b in 1..15"],
  fair_shares: ["均分游戏", "fair_shares([n]) for n in 1..12"],
  fibonacci_nim: ["斐波那契博弈", "fibonacci_nim(n, n - 1) for n in 1..59"],
  geography: ["地理游戏", "geography_from(0, undirected(n, [(i, i + 1) for i in 0..n - 2])) for n in 2..12"],
  green_hackenbush: ["删边游戏", "green_hackenbush([(i, i + 1) for i in 0..<n]) for n in 1..10"],
  grundys_game: ["Grundy 分堆游戏", "grundys_game(n) for n in 1..60"],
  kayles: ["Kayles 保龄球"],
  laskers_nim: ["Lasker Nim"],
  misere_nim: ["反 Nim", "misere_nim([a, b]) for a in 0..9, b in 0..9"],
  mock_turtles: ["Mock Turtles 翻硬币", "mock_turtles(n) for n in 1..40"],
  moores_nim: ["Moore Nim-k", "moores_nim([3, a, b], 2) for a in 0..7, b in 0..7"],
  nim: ["Nim 游戏", "nim(a) + nim(b) for a in 0..15, b in 0..15"],
  node_kayles: ["图上 Kayles", "node_kayles_on(n, [(i, i + 1) for i in 0..n - 2]) for n in 2..14"],
  notakto: ["Notakto 井字棋", "notakto(n) for n in 1..2"],
  octal: ["八进制游戏", 'octal(n, "0.137") for n in 0..59'],
  officers: ["Officers 军官游戏"],
  queens: ["皇后游戏", "queens(rect(r, c)) for r in 1..5, c in 1..5"],
  ruler: ["尺子游戏", "ruler(n) for n in 1..40"],
  silver_dollar: ["银币游戏", "silver_dollar([a, b]) for a in 1..11, b in a + 1..12"],
  staircase: ["阶梯 Nim", "staircase([a, 3, b]) for a in 0..7, b in 0..7"],
  subtract_square: ["减平方数"],
  subtraction: ["减法游戏", "subtraction(n, [2, 3, 7]) for n in 0..59"],
  token: ["有向图游戏", "token(v, adjacency(5, [(0, 1), (1, 2), (2, 0), (2, 3), (3, 4)])) for v in 0..4"],
  treblecross: ["Treblecross 三连"],
  turning_corners: ["翻四角", "turning_corners(a, b) for a in 1..12, b in 1..12"],
  turning_turtles: ["翻乌龟", "turning_turtles(n) for n in 1..40"],
  turnips: ["Turnips 翻硬币", "turnips(n) for n in 1..40"],
  welter: ["Welter 游戏", "welter({a, b}) for a in 0..11, b in a + 1..12"],
  wind_up: ["发条游戏", "wind_up(n, 5, [1, 3]) for n in 0..4"],
  wythoff: ["威佐夫博弈", "wythoff(a, b) for a in 0..15, b in 0..15"],
};

/** Where the catalogue's position is too large to draw and to play, a smaller one. */
const POSITIONS: Record<string, string> = {
  all_but: "all_but(10, [2, 3, 7])",
  bash: "bash(10, 3)",
  chomp: "chomp([4, 4, 4])",
  dawsons_chess: "dawsons_chess(10)",
  dawsons_kayles: "dawsons_kayles(10)",
  fair_shares: "fair_shares([6])",
  fibonacci_nim: "fibonacci_nim(10, 9)",
  grundys_game: "grundys_game(9)",
  kayles: "kayles(7)",
  laskers_nim: "laskers_nim(3) + laskers_nim(2)",
  misere_nim: "misere_nim([1, 2, 4])",
  moores_nim: "moores_nim([1, 2, 3], 2)",
  octal: 'octal(10, "0.137")',
  officers: "officers(9)",
  silver_dollar: "silver_dollar([2, 4, 6])",
  subtract_square: "subtract_square(14)",
  subtraction: "subtraction(17, [2, 3, 7])",
  treblecross: "treblecross(9)",
  turning_corners: "turning_corners(2, 3)",
  turnips: "turnips(3) + turnips(7)",
};

export function titleOf(listing: Listing): string {
  return (isChinese() && BUNDLED[listing.name]?.[0]) || listing.title.replace(/ \(\p{Script=Han}.*\)$/u, "");
}

export function bundledSheet(listing: Listing): Sheet {
  const own = BUNDLED[listing.name]?.[1];
  const queries = own ? around(listing.name, own) : heapQueries(listing.name);
  const sequence = queries.sequence.replace("0..59", "0..2000");
  const subject = /^\s*formula /m.test(listing.text) ? listing.name : sequence;
  const position = POSITIONS[listing.name] ?? listing.try;
  const inquiry = { ...BLANK_INQUIRY, ...queries, sequence, subject, position };
  return { name: `${listing.name}.game`, text: listing.text, input: "", inquiry };
}

export function welcomeSheet(): Sheet {
  const inquiry = { ...BLANK_INQUIRY, ...heapQueries("heap"), position: "heap(5) + heap(10)" };
  return { name: "heap.game", text: words.welcome, input: "", inquiry };
}

export function tourSheet(): Sheet {
  const inquiry: Inquiry = { ...BLANK_INQUIRY, ...heapQueries("pile"), subject: "square", command: "run" };
  return { name: "tour.game", text: tour(isChinese() ? "chinese" : "english"), input: "", inquiry };
}

function around(name: string, family: string): Omit<Queries, "position"> {
  return { family, sequence: family, heaps: family, games: "", subject: name };
}

function heapQueries(name: string): Queries {
  const upTo = (last: number) => `${name}(n) for n in 0..${last}`;
  const [family, sequence, heaps] = [upTo(59), upTo(2000), upTo(30)];
  return { position: `${name}(10)`, family, sequence, heaps, games: "", subject: sequence };
}

/** Questions about a game with this head, such as `heap(n, most)`, if all its parameters are numbers. */
export function queriesFor(head: string): Queries | undefined {
  const [, name = "", list = ""] = /^([^(（]+)[(（](.*)[)）]$/u.exec(head) ?? [];
  const typed = list.split(/[,，]/u).map((parameter) => parameter.split(/[:：]/u).map((word) => word.trim()));
  if (!typed.every(([parameter, type = "nat"]) => parameter && ["nat", "int"].includes(type))) return undefined;
  if (typed.length === 1) return heapQueries(name);
  const variables = typed.slice(0, 2).map(([parameter]) => parameter);
  const call = (firsts: unknown[]) => `${name}(${[...firsts, ...typed.slice(2).map(() => 3)].join(", ")})`;
  const family = `${call(variables)} for ${variables.map((variable) => `${variable} in 0..12`).join(", ")}`;
  return { ...around(name, family), position: call([7, 5]) };
}
