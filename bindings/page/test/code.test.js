import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { alert, box, heading, offered, pageTest, paste, press, settled } from "./browser.js";

const options = { tab: "code" };
const EDITOR = "Your code";

async function run(page, code) {
  await box(page, EDITOR).fill(code);
  await press(page, "Test my code");
}

pageTest(
  "it opens on a faulty game, which one click mends",
  async (page) => {
    await heading(page, "The code depends on the frame rate");
    // 60 ln 0.9 = -6.3216
    assert.match(await offered(page, "Fix"), /^vx \*= Math.exp\(-6.322 \* dt\)/);
    const rates = await page.locator(".answer .legend li").allInnerTexts();
    assert.ok(["30 Hz", "60 Hz", "240 Hz"].every((rate) => rates.includes(rate)));

    await press(page, "Put the fix in the code");
    await heading(page, /plays the same at every frame rate|has no bug/);
    assert.match(await box(page, EDITOR).inputValue(), /Math.exp\(-6.322 \* dt\)/);
  },
  options,
);

pageTest(
  "pasted code is played with the keys that are chosen",
  async (page) => {
    await settled(page);
    const code = `let x = 0, charge = 0;
const update = (dt, keys) => {
  if (keys.right) x += 100 * dt;
  if (keys.fire) charge += 2;
  return { x, charge };
};`;
    await paste(page, EDITOR, code);
    assert.equal(await box(page, EDITOR).inputValue(), code);
    await page.getByText("fire, which is never pressed").waitFor();
    await press(page, "Also press fire");
    await heading(page, "missing-dt");
    assert.match(await offered(page, "Fix"), /charge \+= 120 \* dt/);

    await box(page, "It feels right at (Hz)").fill("30");
    await page.waitForFunction(
      () => getComputedStyle(document.querySelector("#code .answer")).opacity < 0.5,
    );
    await press(page, "Test my code");
    await settled(page);
    assert.match(await offered(page, "Fix"), /charge \+= 60 \* dt/);

    await box(page, "Up at (s)").last().fill("0.1");
    await press(page, "Test my code");
    await alert(page, "comes up after it goes down");
    await page.getByRole("button", { name: "Remove this key" }).last().click();
    await press(page, "Test my code");
    await heading(page, "plays the same at every frame rate");
  },
  options,
);

pageTest(
  "a mistake in the code is shown on its line",
  async (page) => {
    const marked = () => page.locator("#code .numbers .marked").innerText();
    await run(page, "let x = 0;\nfunction update(dt) {\n  x += * dt;\n  return x;\n}");
    await alert(page, "Line 3: Unexpected token");
    assert.equal(await marked(), "3");
    await run(page, "function update(dt) {\n  speed = dt;\n  return speed;\n}");
    await alert(page, "Line 2: speed is not defined");
    await run(page, "function step() {}");
    await alert(page, "needs a function called update");
    await run(page, "function update() {}");
    await alert(page, "must return the numbers to follow");
  },
  options,
);

pageTest(
  "an endless loop is cancelled, and the next code runs",
  async (page) => {
    await run(page, "function update() { for (;;); }");
    await press(page, "Cancel");
    await page.getByText("Cancelled.").waitFor();
    await run(page, "let x = 0;\nfunction update(dt) { x += 5 * dt; return { x }; }");
    await heading(page, "plays the same at every frame rate");
  },
  options,
);

pageTest(
  "the code cannot reach a server",
  async (page) => {
    const seen = [];
    const server = createServer((request, response) => {
      seen.push(request.url);
      response.writeHead(200, { "access-control-allow-origin": "*" }).end();
    });
    server.on("upgrade", (request, socket) => seen.push(request.url) && socket.destroy());
    await once(server.listen(0, "127.0.0.1"), "listening");
    const host = `127.0.0.1:${server.address().port}`;
    // The wait gives the requests time to leave before the worker is ended.
    const code = `const attempts = [
  () => fetch("http://${host}/fetch").catch(() => {}),
  () => import("http://${host}/import").catch(() => {}),
  () => importScripts("http://${host}/script"),
  () => new WebSocket("ws://${host}/socket"),
  () => new EventSource("http://${host}/events"),
  () => { const r = new XMLHttpRequest(); r.open("GET", "http://${host}/xhr", false); r.send(); },
];
let tried = 0;
for (const attempt of attempts) try { tried++; attempt(); } catch {}
for (const start = Date.now(); Date.now() - start < 1000; );
throw new Error("tried " + tried);`;
    try {
      // The same code in a worker with no policy does get through, so the server can tell.
      const free = await page.context().newPage();
      await free.goto(`http://${host}/`);
      await free.evaluate((code) => void new Worker(URL.createObjectURL(new Blob([code]))), code);
      while (!seen.includes("/xhr")) await once(server, "request");
      await free.close();

      await run(page, code.replaceAll(host, `${host}/page`));
      await alert(page, "tried 6");
      assert.deepEqual(
        seen.filter((url) => url.startsWith("/page")),
        [],
      );
    } finally {
      server.close().closeAllConnections();
    }
  },
  { ...options, expected: /127\.0\.0\.1/ },
);
