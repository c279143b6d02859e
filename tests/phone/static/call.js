// Calls a function of the pages' with each line's arguments.      node call.js MODULE FUNCTION

import { readFileSync } from "node:fs";

const [module, name] = process.argv.slice(2);
const { [name]: call } = await import(`../../../api/onedie/phone/static/${module}.js`);
const lines = readFileSync(0, "utf8").split("\n");
console.log(lines.map((line) => JSON.stringify(call(...JSON.parse(line)) ?? null)).join("\n"));
