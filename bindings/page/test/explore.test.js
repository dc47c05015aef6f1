import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { Scenario, catalogue } from "truearc";
import {
  alert,
  assertNear,
  box,
  cells,
  choose,
  heading,
  offered,
  pageTest,
  press,
  readPlot,
} from "./browser.js";

const options = { tab: "explore" };
const EDITOR = "Scenario file";
const JUMP = "position = [0]\nvelocity = [10]\ngravity = [-10]\nduration = 2\nhz = 60\n";

const RATE = "Frame rate (Hz)";
const VERDICT = /(stays close to|strays from) the exact motion/;

const pick = (page, name) => choose(page, "Scenario", name);

async function open(page, name) {
  await page.locator(".results[aria-busy=false] h2", { hasText: VERDICT }).waitFor();
  await pick(page, name);
  await page.locator(".results[aria-busy=false] h2", { hasText: VERDICT }).waitFor();
}

const seek = (page, share) => page.getByRole("slider", { name: "Time" }).fill(String(share));

pageTest(
  "the rule nears the exact motion as the frame rate rises",
  async (page) => {
    await box(page, EDITOR).fill(JUMP.replace("60", "20"));
    await heading(page, "semi-implicit at 20 Hz strays");
    // The exact apex is v²/2g = 5, and the usual loop falls short by v dt / 2.
    const apex = async () =>
      (await cells(page, "What a player feels")).find(([name]) => name === "Apex height");
    await box(page, RATE).fill("10");
    await heading(page, "semi-implicit at 10 Hz strays");
    assert.deepEqual(await apex(), ["Apex height", "5", "4.5"]);

    await page.getByRole("slider", { name: "Or slide it" }).press("End");
    await heading(page, "semi-implicit at 480 Hz stays close");
    assertNear((await apex())[2], 5 - 10 / 480 / 2, 1e-3);

    const place = () => page.locator(".actors .body").first().getAttribute("cx");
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
    await box(page, EDITOR).press("ControlOrMeta+End");
    await page.keyboard.type("# mine");
    await alert(page, "duration");
    assert.equal(await page.locator(".numbers .marked").innerText(), "4");

    await pick(page, "breakout");
    await page.locator(".legend").getByText("broken").waitFor();
    assert.equal(await page.getByRole("alert").count(), 0);
    await pick(page, "mine.toml");
    assert.equal(await box(page, EDITOR).inputValue(), `${broken}# mine`);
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

pageTest(
  "every built-in scenario opens with a picture and a verdict",
  async (page) => {
    page.setDefaultTimeout(300_000);
    for (const { name } of catalogue()) {
      await open(page, name);
      assert.equal(await page.locator(".answer canvas").count(), 1, name);
      assert.equal(await page.getByRole("alert").count(), 0, name);
      const { wall, link } = Scenario.fromCatalogue(name).toJSON();
      const legend = await page.locator(".answer .legend li").allInnerTexts();
      assert.deepEqual(
        ["wall", "link"].map((it) => legend.includes(it)),
        [!!wall, !!link],
        name,
      );
    }
    const groups = page.getByRole("combobox", { name: "Scenario" }).locator("optgroup");
    assert.match(await groups.last().textContent(), /first-nanoseconds/);
    assert.doesNotMatch(await groups.last().textContent(), /pool|platformer/);
  },
  options,
);

pageTest(
  "as time plays, the paddle moves and bricks break",
  async (page) => {
    await open(page, "breakout");
    const boxes = () =>
      page
        .locator(".actors .surface")
        .evaluateAll((all) => all.map(({ points }) => [points[0].x, points[1].x]));
    const start = await boxes();
    await seek(page, 1);
    const [paddle, ...bricks] = await boxes();
    // It is 4 wide, and moves by -1 a second for 6 s.
    assertNear((paddle[0] - start[0][0]) / (paddle[1] - paddle[0]), -6 / 4, 0.01);
    assert.ok(start.length > 3 && bricks.length === 0);
  },
  options,
);

pageTest(
  "the scenario's hz sets the frames that are drawn",
  async (page) => {
    for (const hz of [10, 25]) {
      await box(page, EDITOR).fill(JUMP.replace("60", hz));
      await heading(page, `semi-implicit at ${hz} Hz strays`);
      assertNear((await readPlot(page, "Home", "ArrowRight"))[1][0], 1 / hz, 1e-9);
    }
  },
  options,
);

pageTest(
  "an engine that cannot express a scenario says so, over a picture and a verdict",
  async (page) => {
    await open(page, "platformer");
    const unable = page.locator('optgroup[label^="Cannot"] option[value=godot]');
    assert.equal(await unable.count(), 1);
    await choose(page, "Loop or engine", "godot");
    await page.getByText("cannot express per-axis drag").waitFor();
    await heading(page, VERDICT);
    assert.equal(await page.locator(".answer canvas").count(), 1);

    await pick(page, "vacuum");
    await heading(page, /^godot at 60 Hz/);
    assert.equal(await unable.count(), 0);
    await choose(page, "Loop or engine", "minecraft");
    await heading(page, /^minecraft at 20 Hz/);
  },
  options,
);

pageTest(
  "the advised step is shown as code that works, and can be tried",
  async (page) => {
    await box(page, EDITOR).fill(JUMP.replace("60", "10"));
    await heading(page, "semi-implicit at 10 Hz strays");
    const code = await offered(page, "step, for each axis");
    const step = new Function("p, v, dt, acceleration, g, k", `${code}; return [p, v];`);
    const [p, v] = step(0, 10, 1, () => -10, -10, 0);
    assert.deepEqual([p, v], [5, 0]);
    await press(page, "Try it");
    await heading(page, "at 10 Hz stays close");
  },
  options,
);

pageTest(
  "what is out of date is dimmed at once, and a download's error goes with its mistake",
  async (page) => {
    await heading(page, VERDICT);
    await box(page, EDITOR).fill(JUMP.replace("gravity", "gravty"));
    await press(page, "Download the golden file");
    await page.locator(".inputs").getByRole("alert").waitFor();
    await page.locator(".answer").getByRole("alert").waitFor();
    assert.equal(await page.locator("canvas:visible").count(), 0);

    const busy = await box(page, EDITOR).evaluate((editor, text) => {
      editor.value = text;
      editor.dispatchEvent(new Event("input"));
      return document.querySelector("#explore .results").ariaBusy;
    }, JUMP);
    assert.equal(busy, "true");
    await heading(page, VERDICT);
    assert.equal(await page.getByRole("alert").count(), 0);
  },
  options,
);
