import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["**/generated/", "**/lib/", "**/target/", "python/"] },
  js.configs.recommended,
  typescript.configs.strict,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
);
