import { readdirSync } from "node:fs";

import { expect } from "@playwright/test";

import { HEAP, link, test } from "./site";

/** OEIS A002186 (Guy). */
const KAYLES = ["0", "1", "2", "3", "1", "4", "3", "2", "1", "4", "2", "6", "4", "1", "2", "7"];

test("it opens on a solved example", async ({ site }) => {
  await site.visit();
  // The values of the subtraction game {1, 3, 4} repeat 0 1 0 1 2 3 2, and 3 xor 1 is 2.
  await expect(site.answer.locator(".outcome-N strong")).toHaveText("2");
  await expect(site.answer.locator(".moves .position")).toHaveText(["heap(1) + heap(10)"]);
});

test("each bundled game is one click away, and its position and family have answers", async ({ site, page }) => {
  await site.visit();
  const games = await page.locator(".library .game button").all();
  const files = readdirSync(new URL("../../examples", import.meta.url)).filter((name) => name.endsWith(".game"));
  const opened = [];
  for (const game of games) {
    await game.click();
    await site.settled();
    const name = await site.fileName.inputValue();
    opened.push(name);
    expect.soft(await site.answer.locator(".verdict").count(), name).toBe(1);
    for (const command of ["Table", "Play"]) {
      await site.ask(command);
      expect.soft(await site.answer.locator(".failure").allTextContents(), name).toEqual([]);
    }
  }
  expect(opened.toSorted()).toEqual(files.toSorted());
});

test("a large integer keeps all its digits", async ({ site }) => {
  await site.visit(link("", { position: "nim(1e30 + 1)" }));
  await expect(site.answer.locator("strong")).toHaveText(`1${"0".repeat(29)}1`);
  await site.ask("Solve", "2 ** 64 + 1");
  await expect(site.answer.locator("pre")).toHaveText("18446744073709551617");
});

test("explain shows the mex of a heap and the XOR of a sum", async ({ site }) => {
  await site.visit(link(HEAP, { command: "explain", position: "heap(5)" }));
  await expect(site.answer.locator(".equation")).toHaveText("mex{0, 1, 2} = 3");
  await site.ask("Explain", "nim(3) + nim(6)");
  await expect(site.answer.locator(".bits")).toHaveText(["011", "110", "101"]);
});

test("a cell of a table opens its position, and the table can be downloaded", async ({ site }) => {
  await site.visit(link("", { command: "table", family: "kayles(n) for n in 0..15" }));
  await expect(site.answer.locator(".cell b")).toHaveText(KAYLES);
  const { name, text } = await site.download("OEIS");
  expect([name, text]).toEqual(["shared.b.txt", KAYLES.map((value, n) => `${n} ${value}\n`).join("")]);
  await site.button("kayles(11): 6").click();
  await expect(site.query).toHaveValue("kayles(11)");
  await expect(site.answer.locator("strong")).toHaveText("6");
  await site.button("Back").click();
  await expect(site.answer.locator(".cell")).toHaveCount(16);
});

test("two variables make a grid, and an endless family is cut", async ({ site }) => {
  await site.visit(link("", { command: "table", family: "nim(a) + nim(b) for a in 0..3, b in 0..3" }));
  await expect(site.answer.locator("tr").nth(3).locator(".cell")).toHaveText(["2", "3", "0", "1"]);
  await site.ask("Table", "nim(n) for n in 0..1e18");
  expect(await site.answer.locator(".cell").count()).toBe(10_000);
  await expect(site.answer.locator(".remark")).toContainText("10000");
});

test("plots are drawn and can be downloaded", async ({ site }) => {
  await site.visit();
  for (const family of ["kayles(n) for n in 0..200", "wythoff(a, b) for a in 0..30, b in 0..30"]) {
    await site.ask("Plot", family);
    await expect
      .poll(() => site.answer.locator("img").evaluate((image: HTMLImageElement) => image.naturalWidth))
      .toBeGreaterThan(300);
    expect((await site.download("SVG")).text).toContain(family);
  }
});

test("a node of the graph opens its position", async ({ site }) => {
  await site.visit(link("", { command: "graph", position: "wythoff(1, 2)" }));
  await expect(site.answer.locator("g.node")).toHaveCount(6);
  expect((await site.download("SVG")).text).toContain("<svg");
  expect((await site.download("DOT")).text).toMatch(/^digraph/);
  await site.button("wythoff(1, 1)").click();
  await expect(site.query).toHaveValue("wythoff(1, 1)");
  await expect(site.answer.locator("strong")).toHaveText("2");
});

test("a graph that is too large is drawn as deep as it fits", async ({ site }) => {
  await site.visit(link(HEAP, { command: "graph", position: "nim(100)" }));
  // One move reaches every smaller heap, and the second would add thousands of arrows.
  await expect(site.answer.locator(".remark")).toContainText("1 move deep");
  await expect(site.answer.locator("g.node")).toHaveCount(101);
});

test("the period of Kayles is proved", async ({ site }) => {
  await site.visit(link("", { command: "period", sequence: "kayles(n) for n in 0..1000" }));
  await expect(site.answer.locator(".badge.proved")).toBeVisible();
  expect((await site.answer.locator("dd").allTextContents()).slice(0, 2)).toEqual(["12", "71"]);
});

test("one click puts a guess into the game, and undo takes it out", async ({ site }) => {
  const text = `# 取石子\n${HEAP}print 1\n`;
  await site.visit(link(text, { command: "guess", family: "heap(n) for n in 0..60" }));
  const line = await site.answer.locator(".equation").first().innerText();
  expect(line).toContain("n % 7");
  await site.button("Put into the game").first().click();
  expect(await site.text()).toBe(text.replace("}", `  ${line}\n}`));
  await site.editor.press("ControlOrMeta+z");
  expect(await site.text()).toBe(text);
});

test("run reads the input, and check finds a false assertion", async ({ site }) => {
  await site.visit(link("print read() * read()", { command: "run" }, { input: "6 7" }));
  await expect(site.answer.locator(".output")).toHaveText("42");
  await site.write("assert 1 < 2");
  await site.ask("Check");
  await expect(site.answer.locator(".proved")).toBeVisible();
  await site.write("assert 1 < 2\nassert 2 < 1");
  await site.ask("Check");
  await expect(site.button("Go to line 2")).toBeVisible();
});

test("a game of one's own is offered questions", async ({ site, page }) => {
  await site.visit();
  await site.write("game pile(n) { move pile(n - k) for k in 1..min(n, 3) }");
  await page.locator(".suggestions").getByRole("button", { name: "pile(10)" }).click();
  await expect(site.answer.locator("code").first()).toHaveText("pile(10)");
  await expect(site.answer.locator("strong")).toHaveText("2");
});

test("prove tells a true line from a false one, whose counterexample opens", async ({ site }) => {
  const rules = "move NAME(n - k) for k in 1..min(n, 3)";
  const game = (name: string, line: string) => `game ${name}(n) {\n${rules.replace("NAME", name)}\n${line}\n}\n`;
  const text = game("right", "formula value = n % 4") + game("wrong", "formula value = n % 5");
  await site.visit(link(text, { command: "prove" }));
  await expect(site.answer.locator(".badge")).toHaveText(["Proved", "False"]);
  await site.ask("Solve", "right(1e18 + 3)");
  await expect(site.answer.locator(".basis.proved")).toContainText("formula");
  await site.ask("Prove", "wrong");
  await site.button("wrong(4)").click();
  await expect(site.answer.locator(".outcome-P strong")).toHaveText("0");
  await site.ask("Prove", "right");
  await expect(site.answer.locator(".badge")).toHaveText(["Proved"]);
});

test("the misère quotient of Kayles has order 40", async ({ site }) => {
  // Plambeck and Siegel, "Misère quotients for impartial games".
  await site.visit(link("", { command: "quotient", heaps: "kayles(n) for n in 0..30" }));
  await expect(site.answer.locator("dd").first()).toHaveText("40");
});

test("a function is exported in both languages", async ({ site, page }) => {
  await site.visit(link("fn twice(n) = 2 * n", { command: "export", subject: "twice" }));
  expect((await site.download(".cpp")).text).toMatch(/twice\(long long n\)/);
  await page.getByLabel("Language").selectOption("Python");
  expect((await site.download(".py")).text).toContain("def twice(n");
});

test("an answer names all that it rests on, and says what is not proved", async ({ site }) => {
  const basis = site.answer.locator(".basis");
  await site.visit(link("", { position: "nim(9) + kayles(1e18) + ruler(1e18)" }));
  await expect(site.answer.locator(".basis.proved")).toContainText(["12 of kayles", /formula value.* nim, proved/]);
  await expect(site.answer.locator(".basis.observed")).toContainText(/^Not proved.* ruler, checked on \d+/);
  for (const [position, ground] of [
    ["wind_up(2, 5, [1, 3])", "rules alone"],
    ["misere(kayles(1e18) + kayles(5))", "quotient of kayles, of order 40"],
    ["misere(nim(1e18) + nim(1e17))", "Bouton"],
    ["misere(bash(1e18, 3) + bash(1e17, 3))", "Ferguson"],
  ] as const) {
    await site.ask("Solve", position);
    await expect(basis.filter({ hasText: ground })).toHaveClass(/proved/);
  }
  for (const [command, query] of [
    ["Table", "value(ruler(n)) for n in 1e18..1e18 + 3"],
    ["Plot", "ruler(n) for n in 1e6..1e6 + 3"],
    ["Graph", "ruler(4)"],
  ] as const) {
    await site.ask(command, query);
    await expect(basis, command).toContainText("Not proved");
  }
});

test("only a whole misère position has a misère value, and its explanation has its product", async ({ site }) => {
  await site.visit(link("", { position: "misere(nim(1)) + nim(2)" }));
  await expect(site.answer.locator(".value span")).toHaveText("Grundy value");
  await site.ask("Explain", 'misere(octal(1e18, "0.123") + octal(8, "0.123"))');
  await expect(site.answer.locator(".value span")).toHaveText("Misère Grundy value");
  await expect(site.answer.locator("h3").first()).toContainText("order 20");
});

test("a table can be in binary, on the page and in its download", async ({ site, page }) => {
  await site.visit(link("", { command: "table", family: "nim(n) for n in 5..6" }));
  await page.getByLabel("In binary").check();
  await expect(site.answer.locator(".cell b")).toHaveText(["101", "110"]);
  expect((await site.download("CSV")).text).toBe("n,value,outcome\n101,101,N\n110,110,N\n");
  await expect(site.answer.locator(".basis")).toHaveCount(1);
});

test("a guessed function says under which conditions it was tried", async ({ site }) => {
  await site.visit(link("", { command: "guess", family: "sum(1..n) for n in 0..30" }));
  await expect(site.answer.locator(".card").first()).toContainText("n >= 0");
  await expect(site.answer.locator(".badge").first()).toHaveText("Observed, not proved");
});

test("the tour of the language runs, and its formula is proved", async ({ site }) => {
  await site.visit();
  await site.button("The language").click();
  // 1 xor 4; a misère heap of 4k + 1 loses; and the zeros of Grundy's game.
  await expect(site.answer.locator(".output")).toHaveText("5\nP\n[pile(4)]\n[1, 2, 4, 7, 10]");
  await expect(site.answer.locator(".failure")).toHaveCount(0);
  await site.ask("Prove");
  await expect(site.answer.locator(".badge")).toHaveText(["Proved"]);
});
