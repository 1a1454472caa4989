// One process runs every test, so that they share one browser.

import "./studies.js";
import "./honesty.js";
import "./filtering.js";
import "./handling.js";
import "./media.js";
import "./awkward.js";
