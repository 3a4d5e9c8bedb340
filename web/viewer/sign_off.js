import { identityOf, linesFor } from "./accepted_lines.js";
import { inKeyOrder } from "./key_order.js";

/** @import { AcceptedLine, Diff, Sample, SaveLines, Terms } from "./types.js" */

/** The rows of one diff that a person has ticked, put in the file, or saved with the check. */
export class SignOff {
  /** @type {WeakMap<Diff, SignOff>} */
  static #all = new WeakMap();
  /** @type {Set<Sample>} */
  ticked = new Set();
  /** @type {Map<Sample, AcceptedLine>} */
  filed = new Map();
  /** @type {Map<Sample, AcceptedLine>} */
  saved = new Map();
  /** The view that shows these rows sets this. */
  onChange = () => {};

  /**
   * Returns the same object for the same diff, so that the file outlasts a visit to another result of the suite.
   * @param {Diff} diff
   * @param {SaveLines} [saveLines]
   */
  static of(diff, saveLines) {
    const signOff = SignOff.#all.get(diff) ?? new SignOff(diff, saveLines);
    SignOff.#all.set(diff, signOff);
    return signOff;
  }

  /**
   * @param {Diff} diff
   * @param {SaveLines} [saveLines]
   */
  constructor(diff, saveLines) {
    this.diff = diff;
    this.saveLines = saveLines;
  }

  /**
   * @param {Sample[]} samples
   * @param {boolean} isTicked
   */
  tick(samples, isTicked) {
    for (const sample of samples) {
      if (isTicked) this.ticked.add(sample);
      else this.ticked.delete(sample);
    }
    this.onChange();
  }

  /**
   * Says where the row has been accepted, if anywhere.
   * @param {Sample} sample
   */
  noteOn(sample) {
    if (this.saved.has(sample)) return "saved with the check";
    return this.filed.has(sample) ? "in the file" : null;
  }

  /**
   * Puts the ticked rows in the file. A row that is already there gets the new terms.
   * @param {Terms} terms
   */
  file(terms) {
    const samples = [...this.ticked];
    for (const [sample, line] of linesFor(this.diff, samples, terms)) this.filed.set(sample, line);
    this.tick(samples, false);
  }

  /** @param {AcceptedLine} line */
  unfile(line) {
    for (const [sample, other] of this.filed) if (other === line) this.filed.delete(sample);
    this.onChange();
  }

  filedLines() {
    return inKeyOrder([...this.filed.values()], this.diff);
  }

  /**
   * Saves the ticked rows with the check. They stay ticked if that fails.
   * @param {Terms} terms
   */
  async save(terms) {
    const lines = linesFor(this.diff, [...this.ticked], terms);
    const identities = new Set([...lines.values()].map(identityOf));
    // The server takes a lone copy of a row for the one that it has, so the copies saved earlier go along.
    const copies = [...this.saved].filter(([sample, line]) => !lines.has(sample) && identities.has(identityOf(line)));
    await this.saveLines?.(inKeyOrder([...copies.map(([, line]) => line), ...lines.values()], this.diff));
    for (const [sample, line] of lines) this.saved.set(sample, line);
    this.tick([...lines.keys()], false);
  }
}
