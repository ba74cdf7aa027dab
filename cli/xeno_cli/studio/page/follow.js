"use strict";
// Follows the project on disk. It asks rather than holds a line open, since a browser has only six for all its tabs.

/** Calls `changed` whenever the project's revision is no longer `known()`, one call at a time. */
function followProject(known, changed) {
  async function look() {
    try {
      if (!document.hidden) {
        const { revision } = await api("revision");
        if ($("status").textContent === STOPPED_NOTE) status("");
        if (known() && revision !== known()) await changed(revision);
      }
    } catch (error) {
      status(error.message, true);
    }
    setTimeout(look, 500);
  }
  look();
}
