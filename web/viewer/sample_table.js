import { fieldsOf, identifiersOf, pairsRows, valueIn } from "./fields.js";

/** @import { Diff, Sample, Value } from "./types.js" */

/**
 * Returns a header and the rows with all their fields, laid out as `--export` does. Without a key, each field has one
 * column.
 * @param {Diff} diff
 * @param {Sample[]} samples
 * @returns {Value[][]}
 */
export function samplesAsTable(diff, samples) {
  /** @type {{name: string, read: (sample: Sample) => Value | undefined}[]} */
  const columns = [{ name: "status", read: (sample) => sample.status }, ...identifiersOf(diff)];
  if (pairsRows(diff)) columns.push({ name: "changed", read: (sample) => sample.changed.join(",") || null });
  for (const { name, sides } of fieldsOf(diff)) {
    for (const side of pairsRows(diff) ? sides : [undefined]) {
      columns.push({ name: side ? `${name}_${side}` : name, read: (sample) => valueIn(sample, name, side) });
    }
  }
  const taken = new Set();
  const header = columns.map(({ name }) => {
    while (taken.has(name)) name += "_";
    taken.add(name);
    return name;
  });
  return [header, ...samples.map((sample) => columns.map(({ read }) => read(sample) ?? null))];
}
