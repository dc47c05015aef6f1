import { codePanel } from "./code/panel";
import { explorePanel } from "./explore/panel";
import { logsPanel } from "./logs/panel";
import { startTabs } from "./tabs";
import { tunePanel } from "./tune/panel";
import { refuseStrayDrops } from "./widgets/files";

refuseStrayDrops();
startTabs({ logs: logsPanel, code: codePanel, explore: explorePanel, tune: tunePanel });
