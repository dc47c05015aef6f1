// Files in and out: dropping, choosing, decoding and saving.

import { button, el } from "../dom";

const holdsFiles = (event: DragEvent): boolean => !!event.dataTransfer?.types.includes("Files");

/** A browser opens a file that nothing takes in place of the page, and what was typed is lost. */
export function refuseStrayDrops(): void {
  for (const type of ["dragover", "drop"] as const) {
    addEventListener(type, (event) => {
      if (holdsFiles(event)) event.preventDefault();
    });
  }
}

/** Takes the files dropped on `zone`, with the element that they landed on. */
export function acceptDrops(zone: HTMLElement, take: (files: File[], target: Node) => void): void {
  zone.ondragover = (event) => zone.classList.toggle("dropping", holdsFiles(event));
  zone.ondragleave = () => zone.classList.remove("dropping");
  zone.ondrop = (event) => {
    zone.classList.remove("dropping");
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length > 0) take(files, event.target as Node);
  };
}

export function openButton(description: string, take: (files: File[]) => void): HTMLElement {
  const input = el("input", { type: "file", hidden: true });
  input.onchange = () => {
    if (input.files?.length) take([...input.files]);
    input.value = "";
  };
  const open = button("Open…", () => input.click(), "quiet");
  open.ariaLabel = `Open a file as ${description}`;
  return el("span", {}, open, input);
}

/** Reads UTF-8, or UTF-16 with a byte-order mark, as the command does. */
export async function readText(blob: Blob): Promise<string> {
  const bytes = new Uint8Array(await blob.arrayBuffer());
  const marks: Record<string, string> = { "255,254": "utf-16le", "254,255": "utf-16be" };
  return new TextDecoder(marks[bytes.subarray(0, 2).join()]).decode(bytes);
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text]));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
