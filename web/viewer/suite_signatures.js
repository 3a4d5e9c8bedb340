import { section } from "./document_parts.js";
import { h } from "./dom.js";
import { momentInUtc } from "./format.js";

/** @import { Suite } from "./types.js" */

/**
 * Builds the lines to sign. They repeat what is signed, because they may fall on a page of their own.
 * @param {Suite} suite
 */
export function signaturesSection({ suite, started_at, verdict, suite_sha256 }) {
  /** @param {string} capacity */
  const signer = (capacity) =>
    h(
      "div",
      "signer",
      h("strong", "", capacity),
      ["Name", "Role", "Date", "Signature"].map((label) => h("span", "muted", label)),
    );
  const element = section(
    { title: "Sign-off" },
    h(
      "p",
      "",
      "This report records the run of ",
      h("bdi", "", suite),
      ` at ${momentInUtc(started_at)}, whose verdict is `,
      h("strong", "", verdict),
      ".",
    ),
    h("p", "", "The suite's SHA-256 is ", h("span", "name", suite_sha256), "."),
    ["Prepared by", "Reviewed by"].map(signer),
  );
  element.className = "signatures";
  return element;
}
