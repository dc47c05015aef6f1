import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { PAGE, heading, offered, pageTest, press } from "./browser.js";

async function tabTo(page, locator) {
  for (let presses = 0; presses < 40; presses++) {
    await page.keyboard.press("Tab");
    if (await locator.evaluate((element) => element === document.activeElement)) return;
  }
  assert.fail(`Tab does not reach ${locator}`);
}

pageTest("the keyboard alone reads a plot, changes tab and gets an answer", async (page) => {
  const plot = page.locator(".plot").first();
  await tabTo(page, plot.getByRole("group"));
  await page.keyboard.press("Home");
  await page.keyboard.press("ArrowRight");
  assert.match(await plot.getByRole("status").innerText(), /60\.log\s+0\.033333\s+390\.57/);

  await tabTo(page, page.getByRole("tab", { selected: true }));
  await page.keyboard.press("ArrowLeft");
  await tabTo(page, page.getByRole("button", { name: "Lerp" }));
  await page.keyboard.press("Enter");
  assert.match(await offered(page, "At any frame rate"), /exp\(-6\.3216/);
});

pageTest(
  "on a narrow, dark screen the answer comes first, and nothing runs off",
  async (page) => {
    const assertFits = async () => {
      await page.locator("canvas:visible").first().waitFor();
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
      const top = async (selector) => (await page.locator(selector).first().boundingBox()).y;
      const answer = await top(".verdict:visible");
      assert.ok(answer < 300 && answer < (await top(".inputs:visible")));
    };
    await heading(page, "missing-dt");
    await assertFits();
    await press(page, "One log");
    await heading(page, "What could have made it");
    await assertFits();
    await page.getByRole("tab", { name: "Test my code" }).click();
    await heading(page, "depends on the frame rate");
    await assertFits();
    await page.getByRole("tab", { name: "Explore a scenario" }).click();
    await heading(page, "the exact motion");
    await assertFits();
    await page.getByRole("tab", { name: "Find a constant" }).click();
    await press(page, "Shot");
    await assertFits();
  },
  { viewport: { width: 340, height: 700 }, colorScheme: "dark" },
);

test("the file forbids the network, and carries its licences", async () => {
  const html = await readFile(PAGE, "utf8");
  const [, policy] = /http-equiv="Content-Security-Policy" content="([^"]*)"/.exec(html);
  assert.match(policy, /^default-src 'none';/);
  assert.doesNotMatch(policy, /connect-src|http|\*|'self'|unsafe-inline/);
  assert.match(html, /Copyright \(c\) \d+ Leon Sorokin/);
});
