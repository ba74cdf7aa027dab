"use strict";
// Follows the project on disk. It asks rather than holds a line open, since a browser has only six for all its tabs.

/** Calls `changed` whenever the project's edition is no longer `known()`, one call at a time. */
function followProject(known, changed) {
  async function look() {
    try {
      if (!document.hidden) {
        const { edition } = await api("edition");
        if ($("status").textContent === STOPPED_NOTE) status("");
        if (known() && edition !== known()) await changed(edition);
      }
    } catch (error) {
      status(error.message, true);
    }
    setTimeout(look, 500);
  }
  look();
}
