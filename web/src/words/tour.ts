// The language in one file, for a visitor who has the page and no manual.

const PARAGRAPHS: [english: string, chinese: string, code: string][] = [
  [
    "A game has a `move` line for each kind of move.\n`1..3` includes 3, and `1..<3` does not.",
    "每种走法写一行 move。\n1..3 包含 3，1..<3 不包含 3。",
    `game pile(n) {
  move take(k) -> pile(n - k)
    for k in 1..min(n, 3)
}`,
  ],
  [
    "A move may leave a sum of games.",
    "一步之后可以留下几个游戏的和。",
    `game row(n) {
  move split(a) -> row(a) + row(n - a)
    for a in 1..<n if 2 * a < n
}`,
  ],
  [
    "A parameter may be a list, a set, a string or a board.",
    "参数可以是列表、集合、字符串或棋盘。",
    `game stairs(h: [nat]) {
  move drop(i) -> stairs(h with [i] -= 1 with [i - 1] += 1)
    for i in 1..<len(h) if h[i] > 0
}
game tiles(b: board) {
  move place(d) -> tiles(b - d)
    for shape in orientations(rect(1, 2)),
      d in placements(b, shape)
}`,
  ],
  [
    "A `formula` answers at any size. Guess finds one,\nand Prove holds it against the rules.",
    "formula 能回答任意规模的问题。\n“找规律”可以猜出它，“证明”用规则验证它。",
    `game odd(n) {
  move odd(n - k) for k in 1..n by 2
  formula value = n % 2
}`,
  ],
  [
    "Constants, functions and the bundled games.",
    "常量、函数和内置游戏。",
    `use nim
let big = 1e18 + 1
fn square(x) = x ** 2`,
  ],
  [
    "Run shows what is printed. N: the player to move\nwins. P: they lose. D: a draw.",
    "“运行”会显示输出。N 表示先手必胜，P 表示先手必败，D 表示平局。",
    `print value(odd(big) + nim(square(2)))
print outcome(misere(pile(5)))
print winning_moves(pile(6))
print [n for n in 1..12 if losing(row(n))]
assert winning(stairs([0, 1]))
assert losing(tiles(rect(2, 2)))`,
  ],
  ["Rest the pointer on a name to see its help.", "把鼠标停在名字上可以查看说明。", ""],
];

export function tour(language: "english" | "chinese"): string {
  const paragraph = ([english, chinese, code]: (typeof PARAGRAPHS)[number]) =>
    `${{ english, chinese }[language].replace(/^/gm, "# ")}\n${code}`.trimEnd();
  return `${PARAGRAPHS.map(paragraph).join("\n\n")}\n`;
}
