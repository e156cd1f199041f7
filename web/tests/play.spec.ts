import { expect } from "@playwright/test";

import { link, type Site, test } from "./site";

function start(site: Site, position: string): Promise<void> {
  return site.visit(link("", { command: "play", position }));
}

async function expectMoves(site: Site, ...moves: string[]): Promise<void> {
  await expect(site.answer.locator(".history code")).toContainText(moves);
  await expect(site.answer.locator(".history li")).toHaveCount(moves.length);
}

test("a click takes a stone with those to its right, and right play wins", async ({ site }) => {
  await start(site, "nim(1) + nim(4)");
  await site.button("n: stone 2").click();
  await expectMoves(site, "take(3)", "take(1)");
  await site.button("n: stone 1").click();
  await expect(site.answer.locator("h2")).toHaveText("You win!");
});

test("a domino takes two clicks, and undo takes it back", async ({ site }) => {
  await start(site, "cram(rect(1, 6))");
  await site.button("b: row 0, column 1").click();
  await expect(site.answer.locator(".move")).toHaveCount(2);
  await site.button("b: row 0, column 2").click();
  await expectMoves(site, "place 0 1 0 2", "place");
  await expect(site.answer.locator("h2")).toHaveText("The computer wins.");
  await site.button("Undo").click();
  await expect(site.answer.locator(".square")).toHaveCount(6);
});

test("a bite of Chomp is one click", async ({ site }) => {
  await start(site, "chomp([3, 3, 3])");
  await expect(site.button("rows: row 0, column 0")).toBeDisabled();
  await site.button("rows: row 1, column 1").click();
  await expectMoves(site, "bite(1, 1)", "bite");
});

test("a pin in the middle splits a row, and a second click confirms it", async ({ site }) => {
  await start(site, "kayles(5)");
  await site.button("n: stone 3").click();
  await site.button("n: stone 3").click();
  await expectMoves(site, "bowl(1, 2)", "bowl");
});

test("a hint wins, a move can be typed, and an illegal one leaves the game going", async ({ site, page }) => {
  await start(site, "nim(1000) + nim(7)");
  await site.button("Hint").click();
  await expect(site.answer.locator(".hint")).toContainText("take(993)");
  const field = page.getByPlaceholder("Or type a move");
  await field.fill("take 5000");
  await field.press("Enter");
  await expect(site.answer.locator(".failure")).toBeVisible();
  await field.fill("take 993");
  await field.press("Enter");
  await expectMoves(site, "take(993)", "take");
});

test("the computer can start, and wins a misère game", async ({ site }) => {
  await site.visit(link("", { command: "play", position: "misere(nim(3))", first: "computer" }));
  await expectMoves(site, "take(2)");
  await site.button("n: stone 1").click();
  await expect(site.answer.locator("h2")).toHaveText("The computer wins.");
});

test("typed words that fit two parts ask which, and the choice can be dropped", async ({ site, page }) => {
  await start(site, "nim(2) + nim(3)");
  await page.getByPlaceholder("Or type a move").fill("take 1");
  await page.keyboard.press("Enter");
  await expect(site.answer.locator(".move")).toHaveCount(2);
  await site.button("Clear").click();
  await expect(site.answer.locator(".move")).toHaveCount(5);
});

test("a game can be won by keyboard", async ({ site, page }) => {
  await start(site, "bash(6, 3)");
  await site.button("n: stone 4").focus();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await expectMoves(site, "take(2)", "take");
  await site.settled();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(site.answer.locator("h2")).toHaveText("You win!");
});
