// Opens the built page from disk in Chromium. `npm run build -w page` must have run.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

export const PAGE = new URL("../../../dist/truearc.html", import.meta.url);

const ARGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const places = process.env.PATH.split(delimiter).flatMap((dir) =>
    names.map((name) => join(dir, name)),
  );
  const path = process.env.CHROMIUM ?? places.find(existsSync);
  assert.ok(path, "put chromium on PATH, or set CHROMIUM to its path");
  return path;
}

let browser;
after(async () => (await browser)?.close());

/**
 * A test on a fresh page. It also fails on a script error, a breach of the policy or a request,
 * unless its words match `expected`.
 */
export function pageTest(name, body, { tab = "logs", expected, ...options } = {}) {
  test(name, async () => {
    browser ??= chromium.launch({ executablePath: findChromium(), args: ARGS });
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await (await browser).newContext({ permissions, ...options });
    const page = await context.newPage();
    const faults = [];
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("request", (request) => {
      const url = request.url();
      if (!url.startsWith(PAGE.href) && !/^(blob|data):/.test(url)) faults.push(`requested ${url}`);
    });
    try {
      await page.goto(`${PAGE}#/${tab}`);
      await body(page);
      assert.deepEqual(
        faults.filter((fault) => !expected?.test(fault)),
        [],
      );
    } finally {
      await context.close();
    }
  });
}

export const box = (page, name) => page.getByRole("textbox", { name, exact: true });
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const heading = (page, name) => page.getByRole("heading", { name }).waitFor();

/** Waits until the open tab shows the answer to what is typed. */
export const settled = (page) =>
  page.locator("section:not([hidden]) .results[aria-busy=false] > .answer").waitFor();

export const choose = (page, name, option) =>
  page.getByRole("combobox", { name, exact: true }).selectOption(option);

/** Presses keys on the first plot, and gives the numbers that it then shows for each line. */
export async function readPlot(page, ...keys) {
  const plot = page.locator(".plot:visible").first();
  await plot.locator("canvas").waitFor();
  for (const key of keys) await plot.getByRole("group").press(key);
  const rows = await plot.getByRole("status").locator("tr").allInnerTexts();
  return rows.slice(1).map((row) => row.split("\t").slice(1).map(Number));
}

/** Waits for a message that holds `text`, and gives all of it. */
export const alert = (page, text) => page.getByRole("alert").filter({ hasText: text }).innerText();

/** The code or the number beside a Copy button. */
export const offered = (page, name) =>
  page.getByRole("group", { name }).locator("code").innerText();

/** The cells of the table that is called `name`, without its head. */
export async function cells(page, name) {
  const rows = page.getByRole("group", { name }).locator("tbody tr");
  await rows.first().waitFor();
  return rows.evaluateAll((all) => all.map((row) => [...row.cells].map((cell) => cell.innerText)));
}

export async function paste(page, name, text) {
  await box(page, name).focus();
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("ControlOrMeta+V");
}

/** `files` maps each name to its Buffer. */
export async function drop(page, selector, files) {
  const entries = Object.entries(files).map(([name, bytes]) => [name, [...bytes]]);
  const dataTransfer = await page.evaluateHandle((entries) => {
    const transfer = new DataTransfer();
    entries.forEach(([name, bytes]) => transfer.items.add(new File([new Uint8Array(bytes)], name)));
    return transfer;
  }, entries);
  await page.dispatchEvent(selector, "drop", { dataTransfer });
}

export function assertNear(text, expected, within) {
  assert.ok(Math.abs(Number(text) - expected) <= within, `${text} is not ${expected} ± ${within}`);
}
