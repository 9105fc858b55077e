// The review workspace. Each module listens for its own part of the page.

import "./afresh.js";
import "./copying.js";
import "./editing.js";
import "./leaving.js";
import "./linking.js";
import "./notes.js";
import "./picker.js";
import "./pinning.js";
import "./reasons.js";
import "./saved_comments.js";
import "./shortcuts.js";
import "./total.js";
