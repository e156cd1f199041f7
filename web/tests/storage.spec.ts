import { expect } from "@playwright/test";

import { fixture, HEAP, link, pack, Site, test } from "./site";

test("the text and the question survive a reload, and a new tab finds them", async ({ site, page, context }) => {
  await site.visit();
  await site.write(`${HEAP}# mine`);
  await site.ask("Explain", "heap(4)");
  await page.reload();
  await expect(site.query).toHaveValue("heap(4)");
  expect(await site.text()).toBe(`${HEAP}# mine`);
  const other = new Site(await context.newPage());
  await other.visit();
  expect(await other.text()).toBe(`${HEAP}# mine`);
});

test("two tabs do not overwrite each other", async ({ site, page, context }) => {
  await site.visit();
  await site.write("# common");
  const other = new Site(await context.newPage());
  await other.visit();
  await expect(other.editor).toHaveText("# common");
  await other.write("# second");
  await other.fileName.fill("second");
  await other.fileName.blur();
  await expect(site.drafts).toHaveText(["second.game"]);
  await site.ask("Run");
  await site.write("# first");
  await expect(site.notice).toBeVisible();
  await Promise.all([page.reload(), other.page.reload()]);
  await expect(site.editor).toHaveText("# first");
  await expect(other.editor).toHaveText("# second");
  await site.button("second.game").click();
  await expect(site.editor).toHaveText("# second");
  await other.button("heap.game").click();
  await expect(other.editor).toHaveText("# first");
});

test("a link carries the file and the question to another visitor", async ({ site, page, browser, baseURL }) => {
  await site.visit();
  await site.write(`# 石子\n${HEAP}`);
  await site.ask("Table", "heap(n) for n in 0..6");
  await site.button("Share").click();
  const { hash } = new URL(await page.getByLabel("Link").inputValue());
  const stranger = new Site(await browser.newPage({ baseURL }));
  await stranger.visit(hash);
  expect(await stranger.text()).toBe(`# 石子\n${HEAP}`);
  await expect(stranger.answer.locator(".cell b")).toHaveText(["0", "1", "0", "1", "2", "3", "2"]);
  await stranger.page.close();
});

test("neither a link nor an example replaces a draft, even when it is edited", async ({ site }) => {
  await site.visit();
  await site.write("# mine");
  await site.visit(link("# theirs", {}, { name: "heap.game" }));
  await expect(site.editor).toHaveText("# theirs");
  await site.write("# theirs, edited");
  await site.button("Kayles").click();
  await expect(site.drafts).toHaveText(["heap-2.game", "heap.game"]);
  await site.button("heap.game").click();
  await expect(site.editor).toHaveText("# mine");
  await site.button("heap-2.game").click();
  await expect(site.editor).toHaveText("# theirs, edited");
});

test("a damaged link says so", async ({ site }) => {
  await site.visit();
  await site.write("# mine");
  const whole = link(HEAP, {});
  const stored = { version: 1, name: "a.game", text: "", input: "" };
  const damaged = [
    whole.slice(0, -3),
    whole.slice(0, 30) + (whole[30] === "A" ? "B" : "A") + whole.slice(31),
    "#%%%",
    pack(null),
    pack({ ...stored, text: 1 }),
    pack({ ...stored, inquiry: { command: "constructor" } }),
    pack({ ...stored, text: " ".repeat(17 << 20) }),
  ];
  for (const fragment of damaged) {
    await site.visit(fragment);
    await expect(site.notice).toContainText("damaged");
    await expect(site.editor).toHaveText("# mine");
    await site.button("Close").click();
  }
  await site.visit(pack({ version: 2 }));
  await expect(site.notice).toContainText("newer");
});

test("a draft and a link of version 1 open", async ({ site, page }) => {
  await page.addInitScript((draft) => localStorage.setItem("grundy.draft.1-2", draft), fixture("draft-1.json"));
  await site.visit();
  await expect(site.fileName).toHaveValue("石子.game");
  await expect(site.answer.locator(".cell b")).toHaveText(["P", "N", "N", "P"]);
  await site.visit(fixture("link-1.txt").trim());
  await expect(site.fileName).toHaveValue("sum.game");
  await expect(site.answer.locator(".output")).toHaveText("5");
});

test("files open as people save them, can use each other, and save again", async ({ site }) => {
  await site.visit();
  const text = '# 大小\nlet size = 7\nprint "七"\n';
  const windows = `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  for (const encoding of ["utf8", "utf16le"] as const) {
    await site.upload(`${encoding}.game`, Buffer.from(windows, encoding));
    await expect(site.fileName).toHaveValue(`${encoding}.game`);
    await expect(site.answer.locator(".output")).toHaveText("七");
    expect(await site.download("Save")).toEqual({ name: `${encoding}.game`, text });
  }
  await site.upload("gbk.game", Buffer.from([0x23, 0xca, 0xaf, 0xd7, 0xd3]));
  await expect(site.notice).toContainText("gbk.game");
  await site.upload("main.game", Buffer.from('use "utf8.game"\nprint size * 2'));
  await expect(site.answer.locator(".output")).toHaveText("14");
});

test("a full store is reported, and the page goes on", async ({ site, page }) => {
  await site.visit();
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await site.write("print 8");
  await expect(site.notice).toBeVisible();
  await site.ask("Run");
  await expect(site.answer.locator(".output")).toHaveText("8");
});

test("a dropped file opens beside the one in the editor", async ({ site, page }) => {
  await site.visit();
  await site.write("# mine");
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["print 6 * 7"], "dropped.game"));
    return transfer;
  });
  await site.editor.dispatchEvent("drop", { dataTransfer });
  await expect(site.answer.locator(".output")).toHaveText("42");
  await site.button("heap.game").click();
  await expect(site.editor).toHaveText("# mine");
});
