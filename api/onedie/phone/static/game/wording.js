// Formats the texts that players see. The server sends them from wording/.

/**
 * Returns the sentence with each {name} replaced by its value in `blanks`.
 * @type {(sentence: string, blanks?: Record<string, unknown>) => string}
 */
export const format = (sentence, blanks = {}) =>
  sentence.replace(/\{(\w*)\}/g, (_, name) => String(blanks[name]));

/** @type {(rules: Json, points: number) => string} */
export const pointsText = (rules, points) =>
  format(rules.points[Math.min(points, 2)], { "": points });

/**
 * Returns the sentence that explains why a row scored as it did.
 * @type {(rules: Json, variant: string, sheet: Sheet, row: Row) => string}
 */
export function explain(rules, variant, sheet, row) {
  const { value, previous } = row;
  return format(rules[variant][row.reason] ?? rules.shared[row.reason], {
    value,
    previous,
    sum: value + (previous ?? 0),
    partner: 7 - value,
    numbers: [...row.uses.map((index) => sheet.rolls[index].value), value].join(" "),
    points: pointsText(rules, row.points),
    name: sheet.players[row.scorer ?? 0].name,
  });
}

/**
 * Returns the text of the variant's rules, in the version that fits the house rules.
 * @type {(rules: Json, setup: {variant: string, house_rules: Partial<HouseRules>}) => string}
 */
export function rulesText(rules, { variant, house_rules }) {
  const about = rules[variant];
  return (
    about[`rules_${house_rules.match}`] ??
    about[`rules_${house_rules.target_scoring}`] ??
    about.rules
  );
}
