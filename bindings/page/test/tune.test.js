import assert from "node:assert/strict";
import { alert, assertNear, box, offered, pageTest, press } from "./browser.js";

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
    await alert(page, "out of reach");
  },
  options,
);
