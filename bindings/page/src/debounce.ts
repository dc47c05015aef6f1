const TYPING_PAUSE_MS = 350;

/** Calls `action` when typing pauses. */
export function afterTyping(action: () => void): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, TYPING_PAUSE_MS);
  };
}
