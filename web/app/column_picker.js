import { fill, h } from "../viewer/dom.js";
import { cell, checkbox, nothing, searchBox, table } from "../viewer/parts.js";
import { columnName, missing } from "../viewer/value.js";
import { field } from "./form_parts.js";

/** @import { Check, Container } from "./types.js" */

/**
 * Gives the reference's columns the names of their partners. As in a diff, names pair across case and outer spaces
 * where that leaves no doubt.
 * @param {Map<string, string>} types
 * @param {string[]} targetNames
 */
function underTargetNames(types, targetNames) {
  /** @param {string} name */
  const loose = (name) => name.trim().toLowerCase();
  const partners = Map.groupBy(
    targetNames.filter((name) => !types.has(name)),
    loose,
  );
  const rivals = Map.groupBy(
    [...types.keys()].filter((name) => !targetNames.includes(name)),
    loose,
  );
  return new Map(
    [...types].map(([name, type]) => {
      const [own, theirs] = [rivals.get(loose(name)), partners.get(loose(name))];
      return [own?.length === 1 && own[0] === name && theirs?.length === 1 ? theirs[0] : name, type];
    }),
  );
}

/**
 * Lists the columns of both tables. Each can be ticked as a row identifier, as compared or as passed through.
 * @param {Check | null} check
 */
export function columnPicker(check) {
  const roles = {
    "Row identifier": new Set(check?.properties?.id_field_names),
    Compare: new Set(check?.fields),
    Passthrough: new Set(check?.properties?.passthrough_field_names),
  };
  const { "Row identifier": identifiers, Compare: compared, Passthrough: passed } = roles;
  /** @type {{target: Container | null, reference: Container | null, search: string, comparesAll: boolean}} */
  const state = { target: null, reference: null, search: "", comparesAll: compared.size === 0 };
  const body = h("div", { class: "card", role: "group", tabindex: -1 });
  let targetId = check?.container_id;

  /** @param {Partial<typeof state>} change */
  function update(change) {
    const { target, reference, search } = Object.assign(state, change);
    const types = [target, reference].map((side) => side && new Map(side.fields.map(({ name, type }) => [name, type])));
    if (types[0] && types[1]) types[1] = underTargetNames(types[1], [...types[0].keys()]);
    // A column that the tables no longer have stays in the list, so that it can be unticked.
    const names = new Set([
      ...types.flatMap((side) => [...(side?.keys() ?? [])]),
      ...identifiers,
      ...compared,
      ...passed,
    ]);
    const rows = [...names].filter((name) => name.toLowerCase().includes(search)).map((name) => row(name, types));
    const headings = ["Column", "Target", "Reference", ...Object.keys(roles)];
    fill(
      body,
      names.size > 0 ? table("Columns", headings, rows, "picker") : nothing("Choose a table to see its columns."),
    );
  }

  /**
   * @param {string} name
   * @param {(Map<string, string> | null)[]} types
   */
  function row(name, types) {
    const boxes = Object.entries(roles).map(([role, chosen]) => {
      const box = h("input", { type: "checkbox", "aria-label": `${role}: ${name}` });
      box.addEventListener("change", () => {
        // A column has one role at most.
        if (box.checked) for (const other of Object.values(roles)) other.delete(name);
        if (box.checked) chosen.add(name);
        else chosen.delete(name);
        tick();
      });
      return { box, chosen };
    });
    const tick = () => {
      for (const { box, chosen } of boxes) {
        box.disabled = chosen === compared && state.comparesAll;
        box.checked = box.disabled ? !identifiers.has(name) && !passed.has(name) : chosen.has(name);
      }
    };
    tick();
    const typeCells = types.map((side) => cell(side && (side.get(name) ?? missing()), "type"));
    return h(
      "tr",
      "",
      h("th", { scope: "row" }, columnName(name)),
      typeCells,
      boxes.map(({ box }) => cell(box)),
    );
  }

  update({});
  const toolbar = h(
    "div",
    "toolbar",
    searchBox("Find a column", (search) => update({ search })),
    checkbox("Compare all columns", state.comparesAll, (comparesAll) => update({ comparesAll })),
  );
  const hint =
    "Row identifiers pair the rows. Without one, whole rows are compared, and are only ever added or removed.";
  return {
    element: field("Columns", body, {
      members: ["fields", "id_field_names", "passthrough_field_names"],
      hint,
      beside: toolbar,
    }),

    /** @param {Container | null} target A different table resets the choices, and its primary key is ticked. */
    setTarget(target) {
      if (target && target.id !== targetId) {
        targetId = target.id;
        for (const chosen of Object.values(roles)) chosen.clear();
        for (const name of target.primary_key) identifiers.add(name);
      }
      update({ target });
    },
    /** @param {Container | null} reference */
    setReference: (reference) => update({ reference }),
    // The API takes an empty list to mean all columns, which is the opposite of ticking none.
    comparesNothing: () => !state.comparesAll && compared.size === 0,
    chosen: () => ({
      identifiers: [...identifiers],
      passed: [...passed],
      fields: state.comparesAll ? [] : [...compared],
    }),
  };
}
