// Whatever ends a question, the text is intact and the next question is answered.

import { expect } from "@playwright/test";

import { link, type Site, test } from "./site";

async function expectAlive(site: Site, text: string): Promise<void> {
  expect(await site.text()).toBe(text);
  await site.ask("Solve", "nim(3) + nim(4)");
  await expect(site.answer.locator("strong")).toHaveText("7");
}

test("Stop ends an endless run, which has shown its progress and keeps its output", async ({ site, page }) => {
  const text = "print 1\nwhile true {}";
  await site.arrive(link(text, { command: "run" }));
  await expect(page.locator(".status")).toContainText(/[1-9][\d.]*\w steps/);
  await expect(site.answer.locator(".output")).toHaveText("1");
  await site.button("Stop").click();
  await expect(site.answer.locator(".stopped")).toBeVisible();
  await expect(site.answer.locator(".output")).toHaveText("1");
  await expectAlive(site, text);
});

test("the editor works while a game that never ends is searched, and Escape stops it", async ({ site, page }) => {
  const text = "game up(n) { move up(n + 1) if sum(k % 3 for k in 0..n + 9999) > 0 }\nprint nothing";
  await site.arrive(link(text.replace("nothing", "1"), { position: "up(0)" }));
  await site.write(text);
  await expect(page.locator(".cm-lintRange-error")).toHaveText("nothing");
  await site.query.press("Escape");
  await expect(site.answer.locator(".stopped")).toBeVisible();
  await site.write("");
  await site.write("# fine");
  await expectAlive(site, "# fine");
});

test("running out of memory is an error", async ({ site }) => {
  const text = "let all = [[n] * 1e7 for n in 0..99]\nprint all[0] == all[1]";
  await site.visit(link(text, { command: "run" }));
  await expect(site.answer.locator(".failure h2")).toHaveText("Out of memory");
  await expectAlive(site, text);
});

test("endless output ends at a limit", async ({ site }) => {
  const text = 'while true { print "ab" * 5000 }';
  await site.visit(link(text, { command: "run" }));
  await expect(site.answer.locator(".failure h2")).toHaveText("A limit was reached");
  await expectAlive(site, text);
});

test("overflowing the browser's stack is an error", async ({ site }) => {
  const text = "fn deep(n) = if n == 0 then 0 else value(g(n - 1))\ngame g(n) { move end if deep(n) >= 0 }";
  await site.visit(link(text, { position: "g(50000)" }));
  await expect(site.answer.locator(".failure")).toBeVisible();
  await expectAlive(site, text);
});

test("a question that was unfinished when the page ended waits to be asked again", async ({ site, page }) => {
  const text = "while true {}";
  await site.arrive(link(text, { command: "run" }));
  await expect(page.locator(".status")).toContainText("Working");
  await page.reload();
  await expect(site.button("Ask again")).toBeVisible();
  await expect(site.button("Stop")).toBeDisabled();
  await expectAlive(site, text);
  await page.reload();
  await expect(site.answer.locator("strong")).toHaveText("7");
});

test("the rows of a stopped table are not shown as proved", async ({ site }) => {
  await site.arrive(link("", { command: "table", family: "ruler(n) for n in 1..1e18 if n < 4" }));
  await expect(site.answer.locator(".cell")).toHaveCount(3);
  await site.button("Stop").click();
  await expect(site.answer.locator(".stopped")).toBeVisible();
  await expect(site.answer.locator(".basis")).toContainText("not proved");
});
