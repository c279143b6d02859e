// The script of the pages that show links. It adds their Copy buttons to what every page has.

import "../ui/copy.js";
import "../ui/site.js";
