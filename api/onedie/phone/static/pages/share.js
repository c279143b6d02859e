// The pages that show links.

import "../ui/copy.js";
import "../ui/site.js";
