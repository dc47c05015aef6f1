import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { alert, assertNear, box, cells, heading, pageTest, press } from "./browser.js";

const options = { tab: "explore" };
const EDITOR = "Scenario file";
const JUMP = "position = [0]\nvelocity = [10]\ngravity = [-10]\nduration = 2\nhz = 60\n";

const pick = (page, label) =>
  page.getByRole("combobox", { name: "Scenario" }).selectOption({ label });

pageTest(
  "the rule nears the exact motion as the frame rate rises",
  async (page) => {
    await box(page, EDITOR).fill(JUMP);
    // The exact apex is v²/2g = 5, and the usual loop falls short by v dt / 2.
    const apex = async () =>
      (await cells(page, "What a player feels")).find(([name]) => name === "Apex height");
    await box(page, "Hz").fill("10");
    await heading(page, "semi-implicit at 10 Hz strays");
    assert.deepEqual(await apex(), ["Apex height", "5", "4.5"]);

    await page.getByRole("slider", { name: "Frame rate" }).press("End");
    await heading(page, "semi-implicit at 480 Hz stays close");
    assertNear((await apex())[2], 5 - 10 / 480 / 2, 1e-3);

    const place = () =>
      page
        .locator(".pin.body")
        .first()
        .evaluate((pin) => pin.style.translate);
    const start = await place();
    await press(page, "Play");
    await page.waitForFunction(() => document.querySelector(".player input").value > 0.1);
    assert.notEqual(await place(), start);
  },
  options,
);

pageTest(
  "an error is marked on its line, and an edit outlives another pick",
  async (page) => {
    const broken = JUMP.replace("duration = 2", "duration = -2");
    await box(page, EDITOR).fill(broken);
    await alert(page, "duration");
    assert.equal(await page.locator(".numbers .marked").innerText(), "4");

    await pick(page, "breakout");
    await page.locator(".legend").getByText("broken").waitFor();
    assert.equal(await page.getByRole("alert").count(), 0);
    await pick(page, "controller, edited");
    assert.equal(await box(page, EDITOR).inputValue(), broken);
  },
  options,
);

pageTest(
  "the golden file has the committed bytes",
  async (page) => {
    await pick(page, "ball-in-room");
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      press(page, "Download the golden file"),
    ]);
    const committed = new URL("../../../data/golden/ball-in-room.json", import.meta.url);
    assert.equal(download.suggestedFilename(), "ball-in-room.json");
    assert.equal(await readFile(await download.path(), "utf8"), await readFile(committed, "utf8"));
  },
  options,
);
