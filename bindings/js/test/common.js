// These tests are of the installed package. They read the checkout only for its data.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Scenario } from "truearc";

export const root =
  process.env.TRUEARC_CHECKOUT ?? fileURLToPath(new URL("../../..", import.meta.url));

export const read = (path) => readFileSync(join(root, path), "utf8");

export const drop = new Scenario({
  position: [20],
  velocity: [0],
  gravity: [-10],
  duration: 1,
  hz: 60,
});
