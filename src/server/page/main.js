// The entry point.

import { openCheck } from "./check.js";
import { openFiles } from "./files.js";
import { openPlay } from "./play.js";
import { setUpTabs } from "./tabs.js";

setUpTabs({ play: openPlay, check: openCheck, files: openFiles });
