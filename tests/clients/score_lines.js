// Scores each Play on standard input with the JavaScript module.

import { readFileSync } from "node:fs";
import { InputError, score } from "../../sdk/js/onedie.js";

for (const line of readFileSync(0, "utf8").split("\n")) {
  try {
    console.log(JSON.stringify(score(JSON.parse(line), { language: process.argv[2] })));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    console.log(JSON.stringify([error.code, error.pointer]));
  }
}
