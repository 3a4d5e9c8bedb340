import { openDialog } from "./dialog.js";
import { download } from "./download.js";
import { message } from "./parts.js";
import { zip } from "./zip.js";

/** @import { Value } from "./types.js" */

const OPEN_XML = "http://schemas.openxmlformats.org";
const SPREADSHEET = "application/vnd.openxmlformats-officedocument.spreadsheetml";
// These are Excel's limits.
const LONGEST_CELL = 32_767;
const MOST_COLUMNS = 16_384;
// A workbook writes the characters that XML lacks as `_x001B_`, so text that looks so is escaped too.
const UNWRITABLE = /[^\t\n -\ufffd]|_(?=x.{4}_)/g;

/**
 * Writes a cell as text, so that a spreadsheet neither rounds it, nor drops its zeros, nor runs it.
 * @param {Value} value
 */
function cellXml(value) {
  if (value === null) return "<c/>";
  const text = value
    .replace(UNWRITABLE, (found) => `_x${found.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`)
    .replace(/[<>&]/g, (found) => `&#${found.charCodeAt(0)};`);
  return `<c t="inlineStr"><is><t xml:space="preserve">${text}</t></is></c>`;
}

/**
 * @param {string} kind
 * @param {string} target
 */
function link(kind, target) {
  const one = `<Relationship Id="r1" Type="${OPEN_XML}/officeDocument/2006/relationships/${kind}" Target="${target}"/>`;
  return `<Relationships xmlns="${OPEN_XML}/package/2006/relationships">${one}</Relationships>`;
}

/**
 * @param {string} name
 * @param {Value[][]} rows
 */
export function downloadXlsx(name, rows) {
  if (rows[0].length > MOST_COLUMNS || rows.some((row) => row.some((value) => (value?.length ?? 0) > LONGEST_CELL))) {
    const reason = "These rows have a longer cell or more columns than Excel holds. Download them as CSV.";
    return void openDialog("No workbook was written", message(reason, "fail"));
  }
  const main = `xmlns="${OPEN_XML}/spreadsheetml/2006/main"`;
  const types = [
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>',
    `<Override PartName="/xl/workbook.xml" ContentType="${SPREADSHEET}.sheet.main+xml"/>`,
    `<Override PartName="/xl/sheet.xml" ContentType="${SPREADSHEET}.worksheet+xml"/>`,
  ];
  const sheets = '<sheets><sheet name="Differences" sheetId="1" r:id="r1"/></sheets>';
  const data = rows.map((row) => `<row>${row.map(cellXml).join("")}</row>`).join("");
  const parts = {
    "[Content_Types].xml": `<Types xmlns="${OPEN_XML}/package/2006/content-types">${types.join("")}</Types>`,
    "_rels/.rels": link("officeDocument", "xl/workbook.xml"),
    "xl/_rels/workbook.xml.rels": link("worksheet", "sheet.xml"),
    "xl/workbook.xml": `<workbook ${main} xmlns:r="${OPEN_XML}/officeDocument/2006/relationships">${sheets}</workbook>`,
    "xl/sheet.xml": `<worksheet ${main}><sheetData>${data}</sheetData></worksheet>`,
  };
  download(name, zip(parts, `${SPREADSHEET}.sheet`));
}
