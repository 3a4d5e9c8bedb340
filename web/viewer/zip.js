const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});
// This is 1980-01-01, the earliest day that a zip can hold.
const FIRST_DAY = 0x21;

/** @param {Uint8Array} bytes */
function crc32(bytes) {
  return ~bytes.reduce((crc, byte) => (crc >>> 8) ^ CRC_TABLE[(crc ^ byte) & 0xff], ~0);
}

/** @param {number} number */
const two = (number) => [number & 0xff, (number >>> 8) & 0xff];
/** @param {number} number */
const four = (number) => [...two(number), ...two(number >>> 16)];

/**
 * Packs texts into a zip, without compression. The report can load no library, and browsers have no packer.
 * @param {Record<string, string>} files
 * @param {string} type
 */
export function zip(files, type) {
  const encoder = new TextEncoder();
  const [parts, directory] = /** @type {Uint8Array<ArrayBuffer>[][]} */ ([[], []]);
  /** @param {Uint8Array[]} list */
  const sizeOf = (list) => list.reduce((sum, part) => sum + part.length, 0);
  for (const [path, text] of Object.entries(files)) {
    const [name, bytes] = [encoder.encode(path), encoder.encode(text)];
    const sizes = [...four(bytes.length), ...four(bytes.length), ...two(name.length), ...two(0)];
    const shared = [...two(10), ...four(0), ...two(0), ...two(FIRST_DAY), ...four(crc32(bytes)), ...sizes];
    const place = [...two(0), ...four(0), ...four(0), ...four(sizeOf(parts))];
    directory.push(Uint8Array.from([...four(0x02014b50), ...two(10), ...shared, ...place, ...name]));
    parts.push(Uint8Array.from([...four(0x04034b50), ...shared, ...name]), bytes);
  }
  const counts = [...two(directory.length), ...two(directory.length)];
  const end = [...four(0x06054b50), ...four(0), ...counts, ...four(sizeOf(directory)), ...four(sizeOf(parts)), 0, 0];
  return new Blob([...parts, ...directory, Uint8Array.from(end)], { type });
}
