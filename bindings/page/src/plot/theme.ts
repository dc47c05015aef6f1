export const darkMode = matchMedia("(prefers-color-scheme: dark)");

export function themeValue(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/** The engine's colours are made for white paper. These are for a dark page. */
const ON_DARK: Record<string, string> = {
  "#000000": "#e8e6e1",
  "#0072b2": "#56b4e9",
  "#d55e00": "#ff8a3d",
  "#6e6e6e": "#a0a6af",
  "#969696": "#6b7078",
  "#b0b0b0": "#5d636c",
  "#f0d6aa": "#6e5a38",
  "#dce2ec": "#333b48",
};

export function seriesColour(colour: string): string {
  return (darkMode.matches && ON_DARK[colour.toLowerCase()]) || colour;
}
