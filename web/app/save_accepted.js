import { identityOf } from "../viewer/accepted_lines.js";
import { counted, messageOf, today } from "../viewer/format.js";
import { api, getAll } from "./api.js";

/** @import { AcceptedLine } from "../viewer/types.js" */
/** @import { AcceptedRow, Anomaly } from "./types.js" */

// The server takes 256 KB at most, and the rest of the body needs some of that.
const BYTES_OF_A_PART = 240_000;

/**
 * Saves accepted rows with the check that found the anomaly.
 * @param {Anomaly} anomaly
 * @param {AcceptedLine[]} lines
 */
export async function saveAccepted(anomaly, lines) {
  const path = `/quality-checks/${anomaly.quality_check_id}/accepted-rows`;
  const copies = mayHaveAcceptedCopies(anomaly) ? copiesInForce(await getAll(path), anomaly, lines) : [];
  let saved = 0;
  try {
    for (const rows of inParts([...copies, ...lines])) {
      await api("POST", path, { result: anomaly.name, rows });
      saved += rows.length;
    }
  } catch (error) {
    if (saved === 0) throw error;
    const progress = `The server has ${counted(saved, "row")} so far. Saving them again does no harm.`;
    throw new Error(`${messageOf(error)}\n${progress}`, { cause: error });
  }
}

/** @param {Anomaly} anomaly */
function mayHaveAcceptedCopies({ result: { diff } }) {
  if (!diff?.rows.accepted) return false;
  return diff.matching === "multiset" || diff.left.duplicate_keys + diff.right.duplicate_keys > 0;
}

/**
 * Returns the copies of these rows that the anomaly's run already let pass. They are sent again, because the server
 * would otherwise take a further copy for one of them.
 * @param {AcceptedRow[]} kept
 * @param {Anomaly} anomaly
 * @param {AcceptedLine[]} lines
 */
function copiesInForce(kept, anomaly, lines) {
  const identities = new Set(lines.map(identityOf));
  return kept
    .filter(({ result, created_at }) => result === anomaly.name && created_at < anomaly.created_at)
    .map(({ row }) => row)
    .filter((row) => identities.has(identityOf(row)) && !(row.expires && row.expires < today()));
}

/**
 * Splits the lines into request bodies. Copies of a row stay together, because the server counts them within a body.
 * @param {AcceptedLine[]} lines
 */
function inParts(lines) {
  /** @type {Map<string, AcceptedLine[]>} */
  const copies = new Map();
  for (const line of lines) {
    const identity = identityOf(line);
    if (!copies.get(identity)?.push(line)) copies.set(identity, [line]);
  }
  /** @type {AcceptedLine[][]} */
  const parts = [];
  const encoder = new TextEncoder();
  let bytes = Infinity;
  for (const group of copies.values()) {
    const size = encoder.encode(JSON.stringify(group)).length;
    if (bytes + size > BYTES_OF_A_PART) {
      parts.push([]);
      bytes = 0;
    }
    parts[parts.length - 1].push(...group);
    bytes += size;
  }
  return parts;
}
