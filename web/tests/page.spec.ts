import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import { expect } from "@playwright/test";

import { HEAP, link, test } from "./site";

test("the first answer needs at most 1.5 MB under gzip", async ({ site, context, baseURL }) => {
  const files = new Set<string>();
  context.on("request", (request) => files.add(request.url().slice(baseURL?.length) || "index.html"));
  await site.visit();
  await expect(site.answer.locator(".verdict")).toBeVisible();
  expect([...files].filter((file) => file.endsWith(".wasm") || file.includes("worker"))).toHaveLength(2);
  // The default level is 6, as on most hosts.
  const sizes = [...files].map((file) => gzipSync(readFileSync(new URL(`../dist/${file}`, import.meta.url))).length);
  const total = sizes.reduce((sum, size) => sum + size);
  console.log(`${total} bytes under gzip`);
  expect(total).toBeLessThanOrEqual(1_500_000);
});

test("markup in a link stays text in every view", async ({ site, page }) => {
  const markup = "</text></svg><img src=x class=planted>&amp;";
  const text = `game g(s: str, n) { move say(s) -> g(s, n - 1) if n > 0 }\nlet s = "${markup}"\nprint s\nassert s == ""`;
  const inquiry = { position: "g(s, 1)", family: `g(t, n) for t in ["${markup}"], n in 0..3` };
  await site.visit(link(text, inquiry, { name: markup, input: markup }));
  for (const command of ["Solve", "Explain", "Play", "Graph", "Table", "Run", "Check"]) {
    await site.ask(command);
    await expect(site.answer, command).toContainText("</text></svg>");
    await expect(page.locator(".planted"), command).toHaveCount(0);
  }
});

test("control characters and half a surrogate pair in a link spoil no picture", async ({ site }) => {
  const text = "# \ud800\ngame g(s: str, n) { move say(s) -> g(s, n - 1) if n > 0 }";
  const odd = '"\u0001\uffff\\\\" + chr(8)';
  await site.visit(link(text, { command: "graph", position: `g(${odd}, 1)`, family: `g(${odd}, n) for n in 0..3` }));
  await expect(site.answer.locator("g.node[role=button]")).toHaveCount(2);
  await site.ask("Plot");
  await expect
    .poll(() => site.answer.locator("img").evaluate((image: HTMLImageElement) => image.naturalWidth))
    .toBeGreaterThan(300);
});

test("all can be done by keyboard", async ({ site, page }) => {
  await site.visit(link(HEAP, { family: "heap(n) for n in 0..20", wrap: "7" }));
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await site.editor.focus();
  await press("Tab", "Tab", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowRight", "Enter");
  await expect(site.answer.locator(".cell")).toHaveCount(21);
  // Past the query, its button and four settings.
  await press("Tab", "Tab", "Tab", "Tab", "Tab", "Tab", "Tab", "ArrowDown", "ArrowRight", "Enter");
  await expect(site.query).toHaveValue("heap(8)");
  await site.ask("Graph", "heap(1)");
  await site.button("Actual size").focus();
  await press("Tab", "ArrowRight", "Enter");
  await expect(site.query).toHaveValue("heap(0)");
});

test("the theme follows the system, and a switch that lasts", async ({ site, page }) => {
  const isDark = () =>
    page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.documentElement).backgroundColor)) < 128);
  await page.emulateMedia({ colorScheme: "dark" });
  await site.visit();
  expect(await isDark()).toBe(true);
  await site.button("Light or dark").click();
  await page.reload();
  await site.settled();
  expect(await isDark()).toBe(false);
});

test.describe("on a Chinese phone", () => {
  test.use({ locale: "zh-CN", viewport: { width: 360, height: 740 }, hasTouch: true });

  test("the labels follow the browser, and a switch that lasts", async ({ site, page }) => {
    await site.visit();
    await expect(site.answer.locator("h2")).toHaveText("先手必胜");
    await site.button("English").tap();
    await expect(site.answer.locator("h2")).toHaveText("First player wins");
    await page.reload();
    await expect(page.getByRole("tab", { name: "Solve" })).toBeVisible();
  });

  test("no view is wider than the screen", async ({ site, page }) => {
    await site.visit();
    await site.button("游戏").tap();
    await site.button("威佐夫博弈").tap();
    await expect(site.fileName).toHaveValue("wythoff.game");
    for (const command of ["求解", "解释", "对弈", "状态图", "打表", "绘图", "周期", "证明", "导出", "运行"]) {
      await site.ask(command);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), command).toBe(360);
    }
  });
});
