/** Fills a tab's section, when it is first shown. */
export type Panel = (section: HTMLElement) => void;

/** Runs the tab list. The address's fragment names the open tab, so that it can be linked to. */
export function startTabs(panels: Record<string, Panel>): void {
  const tabs = Object.entries(panels).map(([id, fill]) => {
    const [button, section] = [document.getElementById(`tab-${id}`), document.getElementById(id)];
    if (!button || !section) throw new Error(`the page has no tab called ${id}`);
    return { fragment: `#/${id}`, fill, button, section };
  });

  function show(): void {
    const open = tabs.find((tab) => tab.fragment === location.hash) ?? tabs[0];
    for (const tab of tabs) {
      tab.button.ariaSelected = String(tab === open);
      tab.button.tabIndex = tab === open ? 0 : -1;
      tab.section.hidden = tab !== open;
    }
    if (open && !open.section.hasChildNodes()) open.fill(open.section);
  }

  function select(index: number): void {
    const tab = tabs.at(index % tabs.length);
    if (!tab) return;
    location.replace(tab.fragment);
    show();
    tab.button.focus();
  }

  tabs.forEach(({ button }, index) => {
    button.onclick = () => select(index);
    button.onkeydown = (event) => {
      const next = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
      if (next === undefined) return;
      event.preventDefault();
      select(next);
    };
  });
  addEventListener("hashchange", show);
  show();
}
