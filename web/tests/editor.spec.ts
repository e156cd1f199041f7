import { expect } from "@playwright/test";

import { HEAP, link, test } from "./site";

test("it has colours, and underlines an error at its place", async ({ site, page }) => {
  await site.visit();
  await site.write('print "石😀", 12, missing # note');
  await expect(page.locator(".cm-lintRange-error")).toHaveText("missing");
  await expect(page.locator(".code-keyword")).toHaveText("print");
  await expect(page.locator(".code-string")).toHaveText('"石😀"');
  await expect(page.locator(".code-number")).toHaveText("12");
  await expect(page.locator(".code-comment")).toHaveText("# note");
  await site.write("print 1");
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
});

test("it completes the file's own names", async ({ site, page }) => {
  await site.visit(link("game 取石子游戏(n) { move end if n > 0 }\n", { position: "nim(1)" }));
  // The suggestion shows that the editor has read the file.
  await expect(page.locator(".suggestions")).toContainText("取石子游戏");
  await site.editor.press("ControlOrMeta+End");
  await expect(site.editor).toHaveAttribute("aria-autocomplete", "list");
  await page.keyboard.insertText("print 取石");
  await page.getByRole("option", { name: "取石子游戏" }).click();
  expect(await site.text()).toContain("print 取石子游戏");
});

test("Tab takes a completion, brackets close, and search works, in a second file too", async ({ site, page }) => {
  await site.visit();
  await site.editor.focus();
  await expect(site.editor).toHaveAttribute("aria-autocomplete", "list");
  await site.visit(link("print ", { command: "run" }));
  await site.editor.press("ControlOrMeta+End");
  await page.keyboard.type("popco");
  await expect(page.getByRole("option", { name: "popcount" })).toBeVisible();
  // For a moment after the list opens, the editor takes no key for a choice.
  await expect(async () => {
    await site.editor.press("ArrowDown");
    await expect(page.getByRole("option", { selected: true })).toHaveCount(1, { timeout: 200 });
  }).toPass();
  await page.keyboard.press("Tab");
  await page.keyboard.type("(7");
  await expect(site.editor).toHaveText("print popcount(7)");
  await page.keyboard.press("ControlOrMeta+f");
  await expect(page.getByPlaceholder("Find")).toBeFocused();
});

test("it takes what a Chinese input method composes, full-width marks too", async ({ site, page }) => {
  await site.visit(link("", { command: "run" }));
  await site.editor.click();
  const keyboard = await page.context().newCDPSession(page);
  const compose = async (letters: string, text: string) => {
    for (let typed = 1; typed <= letters.length; typed++) {
      await keyboard.send("Input.imeSetComposition", {
        text: letters.slice(0, typed),
        selectionStart: typed,
        selectionEnd: typed,
      });
    }
    await keyboard.send("Input.insertText", { text });
  };
  await page.keyboard.insertText("let ");
  await compose("shizi", "石子");
  await page.keyboard.insertText(" ＝ 3； print max（");
  await compose("shizi", "石子");
  await page.keyboard.insertText("，2）");
  await expect(site.editor).toHaveText("let 石子 ＝ 3； print max（石子，2）");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(site.answer.locator(".output")).toHaveText("3");
});

test("letters that are being composed are no error until they are kept", async ({ site, page }) => {
  await site.visit(link("print nothing + ", { position: "nim(1)" }));
  await expect(page.locator(".cm-lintRange-error, .cm-lintPoint-error")).not.toHaveCount(0);
  await site.write("print ");
  const keyboard = await page.context().newCDPSession(page);
  await keyboard.send("Input.imeSetComposition", { text: "shizi", selectionStart: 5, selectionEnd: 5 });
  await expect(page.locator(".cm-lintRange-error, .cm-lintPoint-error")).toHaveCount(0);
  await keyboard.send("Input.insertText", { text: "shizi" });
  await expect(page.locator(".cm-lintRange-error")).toHaveText("shizi");
});

test("an answer says when the file has changed since", async ({ site }) => {
  await site.visit(link(HEAP, { position: "heap(2)" }));
  await expect(site.answer.locator("strong")).toHaveText("0");
  await site.write(HEAP.replace("3, 4", "2"));
  await site.button("Ask again").click();
  await expect(site.answer.locator("strong")).toHaveText("2");
  await expect(site.button("Ask again")).toHaveCount(0);
});
