import assert from "node:assert/strict";
import { call } from "truearc";
import {
  alert,
  assertNear,
  box,
  choose,
  heading,
  offered,
  pageTest,
  press,
  readPlot,
  settled,
} from "./browser.js";

const options = { tab: "tune" };

pageTest(
  "constants are carried to another engine and rate",
  async (page) => {
    // Both engines keep 1 - c / hz of the speed at each step, and a Godot project adds 0.1 to c.
    const kept = (1 - 0.5 / 50) ** 50;
    await page.getByRole("combobox", { name: "To", exact: true }).selectOption("godot");
    await box(page, "To run at (Hz)").fill("120");
    assertNear(
      await offered(page, "Damping for godot at 120 Hz"),
      120 * (1 - kept ** (1 / 120)) - 0.1,
      1e-6,
    );

    await press(page, "Lerp");
    assertNear(await offered(page, "Share each frame at 144 Hz"), 1 - 0.9 ** (60 / 144), 1e-7);
    await box(page, "Share each frame").fill("1.5");
    await alert(page, "a share from 0 to 1");
    assert.equal(await box(page, "Share each frame").inputValue(), "1.5");

    await press(page, "Per frame");
    assert.equal(await offered(page, "The gravity at 60 Hz"), "0.125");
  },
  options,
);

pageTest(
  "a jump's constants reach its height in the usual loop",
  async (page) => {
    await press(page, "Jump");
    let speed = Number(await offered(page, "Launch speed"));
    const gravity = Number(await offered(page, "Gravity"));
    let height = 0;
    for (let frame = 0; frame < 0.4 * 60; frame++) {
      speed -= gravity / 60;
      height += speed / 60;
    }
    assertNear(height, 64, 1e-3);
  },
  options,
);

pageTest(
  "a shot lands on its target, or is said to be out of reach",
  async (page) => {
    await press(page, "Shot");
    const [vx, vy] = (await offered(page, "(lob")).split(",").map(Number);
    // The closed form under linear drag, at the time when x is 20.
    const [rate, gravity] = [-Math.log(0.8), 9.81];
    const time = -Math.log(1 - (20 * rate) / vx) / rate;
    assertNear(Math.hypot(vx, vy), 22, 1e-4);
    assertNear((vy + gravity / rate) * (20 / vx) - (gravity * time) / rate, 5, 1e-3);

    await box(page, "Target (x, y)").fill("900, 5");
    await page.getByText("out of reach").waitFor();
  },
  options,
);

async function type(page, name, text) {
  await box(page, name).fill(text);
  await settled(page);
}

pageTest(
  "numbers are read as people type them",
  async (page) => {
    await press(page, "Lerp");
    for (const [typed, share] of [
      ["0.1f", 0.1],
      ["0,4", 0.4],
      ["25%", 0.25],
      ["1/8;", 0.125],
    ]) {
      await type(page, "Share each frame", typed);
      assertNear(await offered(page, "at 144 Hz"), 1 - (1 - share) ** (60 / 144), 1e-7);
    }

    await press(page, "Jump");
    await choose(page, "Loop or engine", "");
    await type(page, "Time to the top (s)", "500 ms");
    for (const [typed, unit, speed] of [
      ["2 m", "m", "8"],
      ["64px", "px", "256"],
    ]) {
      await type(page, "Height", typed);
      assert.equal(await offered(page, `Launch speed (${unit}/s)`), speed);
    }

    await press(page, "Shot");
    const lob = await offered(page, "(lob");
    for (const typed of [
      "(20, 5)",
      "new Vector2(20f, 5f)",
      "{ x: 20, y: 5 }",
      "20 5",
      "20,0; 5,0",
    ]) {
      await type(page, "Target (x, y)", typed);
      assert.equal(await offered(page, "(lob"), lob, typed);
    }
    await type(page, "Gravity", "-9.81");
    assert.equal(await offered(page, "(lob"), lob);
  },
  options,
);

pageTest(
  "a field that is empty or wrong gets its message beside it, and no answer is left",
  async (page) => {
    for (const calculator of ["Damping", "Lerp", "Per frame", "Jump", "Shot"]) {
      await press(page, calculator);
      for (const field of await page.locator("#tune input:visible:enabled").all()) {
        const good = await field.inputValue();
        const isOptional = calculator === "Per frame" && Number(good) < 30;
        for (const bad of isOptional ? ["fast"] : ["", "1,000 cats"]) {
          await field.fill(bad);
          await field.locator("+ [role=alert]").waitFor();
          assert.doesNotMatch(await page.locator("#tune").innerText(), /--|\.toml|Copy/);
        }
        await field.fill(good);
      }
      await settled(page);
      assert.equal(await page.getByRole("alert").count(), 0);
    }
    await box(page, "Drag: share of the speed kept after a second").fill("2");
    await alert(page, "1 at most");
    await press(page, "Jump");
    await box(page, "Height").fill("1,000");
    await alert(page, "could be 1000 or 1.000");
  },
  options,
);

pageTest(
  "Copy just after typing copies the new number, and keeps the focus",
  async (page) => {
    await press(page, "Per frame");
    await offered(page, "The speed at 60 Hz");
    await box(page, "Speed").evaluate((input) => {
      input.value = "10";
      input.dispatchEvent(new Event("input", { bubbles: true }));
      const copy = document.querySelector("#tune .copy");
      copy.focus();
      copy.click();
    });
    await page.locator(":focus", { hasText: "Copied" }).waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "5");
  },
  options,
);

pageTest(
  "under every rule, the plot of a jump peaks at its answer",
  async (page) => {
    await press(page, "Jump");
    await type(page, "Height", "2");
    for (const { rule, fixed_hz } of call("rules", {}).result.rules) {
      await choose(page, "Loop or engine", rule);
      await settled(page);
      await page.locator(".u-over").hover();
      const [[time, height]] = await readPlot(page);
      assertNear(time, 0.4, 1e-9);
      assert.ok(Math.abs(height - 2) < 1e-3, `${rule} peaks at ${height}`);
      assert.equal(await box(page, "Frame rate (Hz)").inputValue(), String(fixed_hz ?? 60));
    }
    await choose(page, "Loop or engine", "semi-implicit");
    await type(page, "Time to the top (s)", "0.41");
    await heading(page, "after 0.4167 s");
    await page.getByText("moved onto frame 25").waitFor();
  },
  options,
);

pageTest(
  "the plot of a shot ends on its target",
  async (page) => {
    await press(page, "Shot");
    await choose(page, "Given", "angle");
    for (const rule of [
      "",
      "semi-implicit",
      "godot",
      "godot-character",
      "per-step",
      "ode",
      "source",
    ]) {
      await choose(page, "Loop or engine", rule);
      if (rule) await box(page, "Frame rate (Hz)").fill("25");
      await settled(page);
      const [[, x, y]] = await readPlot(page, "End");
      assert.ok(Math.hypot(x - 20, y - 5) < 2e-3, `${rule} ends at ${x}, ${y}`);
    }
  },
  options,
);
