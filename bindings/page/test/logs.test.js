import assert from "node:assert/strict";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  alert,
  box,
  cells,
  choose,
  drop,
  heading,
  offered,
  pageTest,
  paste,
  press,
  readPlot,
  settled,
} from "./browser.js";

/** A throw under a gravity of 10, which `keep` slows once a frame. */
function throwLog(hz, { keep = 1, rows = 2 * hz } = {}) {
  const lines = ["t,x,y"];
  let [x, y, vx, vy] = [0, 0, 8, 12];
  for (let frame = 0; frame < rows; frame++) {
    lines.push([frame / hz, x, y].map((value) => value.toFixed(6)).join());
    [vx, vy] = [vx * keep, vy * keep - 10 / hz];
    [x, y] = [x + vx / hz, y + vy / hz];
  }
  return lines.join("\n");
}

const optionsSummary = (page) => page.locator("summary", { hasText: "Options" });
const openOptions = (page) => optionsSummary(page).click();

const THROW = "position = [0, 0]\nvelocity = [8, 12]\ngravity = [0, -10]\nduration = 2\nhz = 240\n";

pageTest("it opens on an answered example, with a fix to copy and a plot to read", async (page) => {
  await heading(page, /^The jump is 59.9 high at 60 Hz, and [\d.]+ high at 144 Hz/);
  await heading(page, "missing-dt");
  // The example takes 5 off on each frame, and was tuned at 60 Hz.
  assert.equal(await offered(page, "Fix"), "v.y -= 300 * dt");
  const phases = (await cells(page, "Phases of 144.log")).map(([kind]) => kind);
  assert.deepEqual([phases[0], phases.includes("falling")], ["rising", true]);
  await press(page, "Copy");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "v.y -= 300 * dt");
  assert.deepEqual((await readPlot(page, "Home"))[0], [0.016667, 395.19]);

  await choose(page, "Give the fix as", "gdscript");
  await settled(page);
  assert.match(await offered(page, "Fix"), /300(\.0)? \* delta/);
});

pageTest("a jump goes up the screen, whichever axis and sign its log has", async (page) => {
  const jump = (columns, up) =>
    throwLog(60)
      .replace("t,x,y", columns)
      .replace(/^(\d.*),(.*)$/gm, (_, start, y) => `${start},${3 * parseFloat(start)},${up * y}`);
  for (const [log, axis] of [
    [undefined, "y"],
    [jump("t,x,z,y", -1), "y"],
    [jump("t,x,y,z", 1), "z"],
  ]) {
    if (log) await paste(page, "Log", log);
    await settled(page);
    assert.equal(await page.locator(".plot h3").first().innerText(), `${axis} against time`);
    const heightAfter = async (...keys) => {
      await readPlot(page, ...keys);
      return -(await page.locator(".pin").first().boundingBox()).y;
    };
    assert.ok((await heightAfter("Home")) < (await heightAfter("Shift+ArrowRight")));
  }
});

pageTest("a second paste takes the first one's place, which can be brought back", async (page) => {
  await paste(page, "Log", throwLog(60));
  await paste(page, "Log", throwLog(30));
  await heading(page, "first.log, at 30 Hz, fits");
  assert.equal(await box(page, "Log").inputValue(), throwLog(30));
  await press(page, "Bring back my text");
  await heading(page, "first.log, at 60 Hz, fits");
});

pageTest("the line that the page gives prints a log that it reads", async (page) => {
  await press(page, "Your own");
  const line = page.locator(".details").getByRole("group", { name: "JavaScript" }).locator("code");
  const print = new Function("console, t, x, y", await line.innerText());
  const rows = throwLog(60).split("\n").slice(1);
  const lines = [];
  rows.forEach((row) => print({ log: (text) => lines.push(text) }, ...row.split(",")));
  await paste(page, "Log", lines.join("\n"));
  await heading(page, "first.log, at 60 Hz, fits");
});

pageTest("a large file is still read after it changes on disk", async (page) => {
  const folder = await mkdtemp(join(tmpdir(), "truearc-"));
  const path = join(folder, "long.csv");
  await writeFile(path, `${"# padding\n".repeat(16_000)}${throwLog(240)}`);
  await page.locator("input[type=file]").first().setInputFiles(path);
  await heading(page, "long.csv, at 240 Hz, fits");
  await rm(folder, { recursive: true });
  await paste(page, "Scenario", THROW);
  await heading(page, "long.csv follows the scenario");
});

pageTest("a pasted log takes the example's place, and a scenario adds a verdict", async (page) => {
  await paste(page, "Log", throwLog(240));
  await heading(page, "first.log, at 240 Hz, fits");
  assert.equal(await box(page, "Second log").inputValue(), "");
  assert.equal((await cells(page, "Phases"))[0][4], "0, -10");

  await paste(page, "Scenario", THROW);
  await heading(page, "first.log follows the scenario");

  await paste(page, "Second log", throwLog(60, { keep: 0.99 }));
  // Only `check` takes this option, and `diff` would refuse it.
  await openOptions(page);
  await page.getByRole("checkbox", { name: "strict" }).check();
  await heading(page, "second.log does not follow the scenario");
  await heading(page, /^The jump is .* high at 240 Hz, and/);

  await press(page, "One log");
  await heading(page, "grenade.csv, at 60 Hz, fits");
  await press(page, "Bring back my text");
  assert.equal(await box(page, "Log").inputValue(), throwLog(240));
  assert.equal(await box(page, "Scenario").inputValue(), THROW);
});

pageTest("what is left of an example is never mixed with a user's log", async (page) => {
  await paste(page, "Scenario", THROW);
  await press(page, "Clear the log");
  await paste(page, "Log", throwLog(240));
  await heading(page, "first.log follows the scenario");
  assert.equal(await box(page, "Second log").inputValue(), "");
});

pageTest("dropped files are read, in UTF-16 too", async (page) => {
  await drop(page, "#logs", {
    "slow.csv": Buffer.from(throwLog(30, { keep: 0.98 })),
    "fast.csv": Buffer.from(`\ufeff${throwLog(120, { keep: 0.98 })}`, "utf16le"),
  });
  await heading(page, "damping-per-step");
  const logs = (await cells(page, "What a player feels")).map((row) => row.slice(0, 2).join());
  assert.deepEqual(logs, ["slow.csv,30", "fast.csv,120"]);
});

pageTest("bad input gets a message, whose suggestion fills the form", async (page) => {
  const timeless = throwLog(50).replace(/^[^,]*,/gm, "");
  await paste(page, "Log", timeless);
  assert.match(await alert(page, "first.log"), /“hz” = N/);
  assert.equal(await box(page, "Log").inputValue(), timeless);

  assert.ok(await box(page, "hz").isHidden());
  await press(page, "Set hz");
  await page.keyboard.type("50 Hz\n");
  await heading(page, "first.log, at 50 Hz, fits");

  assert.equal(await optionsSummary(page).innerText(), "Options hz");

  // What was offered for one log is not kept for the next.
  await paste(page, "Log", throwLog(60));
  await heading(page, "first.log, at 60 Hz, fits");
  assert.equal(await optionsSummary(page).innerText(), "Options");

  await openOptions(page);
  for (const [typed, message] of [
    ["big", "“big” is not a number"],
    ["-1", "“scale” must be"],
  ]) {
    await box(page, "scale").fill(typed);
    await box(page, "scale").locator("+ [role=alert]", { hasText: message }).waitFor();
  }

  await box(page, "scale").fill("");
  await box(page, "Scenario").fill(THROW.replace("gravity", "gravty"));
  await alert(page, "did you mean gravity");
  assert.equal(await page.locator(".numbers .marked").innerText(), "3");
});

pageTest("each log gets its own of the rates", async (page) => {
  const spoken = (hz) => throwLog(hz).replace(/^[^,]*,(.*),(.*)$/gm, "ball at $1 and $2");
  await paste(page, "Log", spoken(240));
  await paste(page, "Second log", spoken(480));
  await paste(page, "Scenario", THROW);
  await openOptions(page);
  await box(page, "shape").fill("ball at {x} and {y}");
  await box(page, "rates").fill("(240 Hz, 480 Hz)");
  await heading(page, "first.log follows the scenario");
  await heading(page, "second.log follows the scenario");
});

pageTest("a bad row is marked, and a suggested switch is applied at once", async (page) => {
  const lines = throwLog(60).split("\n");
  await paste(page, "Log", lines.with(4, "0.050000,0.4,oops").join("\n"));
  await alert(page, "line 5");
  assert.equal(await page.locator(".numbers .marked").innerText(), "5");
  await press(page, "Set skip bad rows");
  await heading(page, "first.log, at 60 Hz, fits");
  assert.equal(await optionsSummary(page).innerText(), "Options skip bad rows");

  await press(page, "Two logs");
  assert.equal(await optionsSummary(page).innerText(), "Options");
  await press(page, "Bring back my text");
  assert.equal(await optionsSummary(page).innerText(), "Options skip bad rows");
});

pageTest("a log follows the scenario that is downloaded for it", async (page) => {
  await paste(page, "Log", throwLog(240));
  await heading(page, "first.log, at 240 Hz, fits");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    press(page, "Download the scenario"),
  ]);
  assert.equal(download.suggestedFilename(), "first.toml");
  await paste(page, "Scenario", await readFile(await download.path(), "utf8"));
  await heading(page, "first.log follows the scenario");
});

pageTest("markup in a log, a file's name or a scenario stays text", async (page) => {
  const markup = "<img src=x onerror=alert(1)>";
  const log = Buffer.from(`${markup}\n${throwLog(60)}`);
  await drop(page, "#logs", { [`${markup}.csv`]: log });
  await heading(page, `${markup}.csv, at 60 Hz`);
  await page.locator(".u-over").first().hover();
  await box(page, "Scenario").fill(markup);
  await alert(page, markup);
  assert.equal(await page.locator("img").count(), 0);
});

pageTest(
  "100,000 rows are read while the page stays responsive, and can be cancelled",
  async (page) => {
    await heading(page, "missing-dt");
    await press(page, "Your own");
    await box(page, "Scenario").fill(THROW);
    // The button is pressed from within the page as soon as it shows, which no fast machine can outrun.
    await page.evaluate(() => {
      const bar = document.querySelector("#logs .progress");
      const shown = new MutationObserver(() => {
        if (bar.hidden) return;
        shown.disconnect();
        bar.querySelector("button").click();
      });
      shown.observe(bar, { attributes: true });
    });
    await paste(page, "Log", throwLog(20_000, { keep: 0.99999, rows: 100_000 }));
    await page.getByText("Cancelled.").waitFor();
    assert.ok((await box(page, "Log").inputValue()).startsWith("t,x,y\n0.000000,"));

    await press(page, "Run again");
    await heading(page, "first.log does not follow the scenario");
    await page
      .getByRole("listitem")
      .filter({ hasText: /100,?000 rows/ })
      .waitFor();
  },
);
