// The script of the pages that show links. It only sets up their Copy buttons.

import "../ui/copy.js";
import "../ui/site.js";
