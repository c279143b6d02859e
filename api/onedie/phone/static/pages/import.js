// The page for rolls that were written down.

import { find } from "../ui/dom.js";
import { listenToForm } from "../ui/form.js";
import "../ui/site.js";

if (find("#variant")) listenToForm(/** @type {HTMLFormElement} */ (find("#main-form")));
