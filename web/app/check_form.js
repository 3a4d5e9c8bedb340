import { fill, h } from "../viewer/dom.js";
import { STATUSES } from "../viewer/fields.js";
import { heading } from "../viewer/heading.js";
import { card, checkbox, message } from "../viewer/parts.js";
import { ApiError, api, getAll } from "./api.js";
import { fitsTheForm } from "./check_actions.js";
import { columnPicker } from "./column_picker.js";
import { comparators } from "./comparators.js";
import { field, showProblems, textInput } from "./form_parts.js";
import { tablePicker } from "./table_picker.js";

/** @import { Check, Datastore, Properties, Visit } from "./types.js" */

/**
 * Creates a data diff check, or edits one.
 * @param {Visit} visit
 */
export async function checkFormPage(visit) {
  const [id] = visit.path;
  /** @type {[Check | null, Datastore[]]} */
  const [check, datastores] = await Promise.all([
    id === "new" ? null : api("GET", `/quality-checks/${id}`),
    getAll("/datastores"),
  ]);
  if (check && !fitsTheForm(check))
    throw new Error("The form edits only data diff checks that are not from the suite file.");
  const { cards, body } = await formContent(check, datastores);

  const refusal = h("div", { role: "alert" });
  const submit = h("button", "button primary", check ? "Save" : "Create check");
  const waiting = h("span", { role: "status", class: "muted loading" });

  async function save() {
    fill(refusal);
    fill(waiting, "Checking it against the tables…");
    submit.ariaBusy = "true";
    try {
      /** @type {Check} */
      const saved = await (check
        ? api("PUT", `/quality-checks/${id}`, { ...body(), if_revision: check.revision })
        : api("POST", "/quality-checks", body()));
      location.hash = `#/checks/${saved.id}`;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      const unplaced = showProblems(form, error.problems);
      const latest = h("a", { href: `#/checks/${id}`, target: "_blank" }, "See the check as it is now");
      const text = error.problems.length > 0 ? unplaced.join("\n") : error.message;
      fill(refusal, text && message(text, "fail"), error.status === 409 && latest);
    } finally {
      fill(waiting);
      submit.ariaBusy = null;
    }
  }

  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    visit.act(save);
  };
  /** @type {[string, string]} */
  const back = check ? [check.name, `#/checks/${id}`] : ["Checks", "#/checks"];
  const form = h(
    "form",
    { class: "stack check-form", onsubmit },
    heading({ back, title: check ? `Edit ${check.name}` : "New data diff check" }),
    cards,
    refusal,
    h("div", "actions", submit, h("a", { class: "button", href: back[1] }, "Cancel"), waiting),
  );
  return form;
}

/**
 * Builds the form's controls, and a function that reads them into the request's body.
 * @param {Check | null} check
 * @param {Datastore[]} datastores
 */
async function formContent(check, datastores) {
  const properties = check?.properties ?? {};
  const rule = check?.rule ?? "dataDiff";
  const columns = columnPicker(check);
  const target = tablePicker(
    "Target",
    datastores,
    { datastore: "datastore_id", container: "container_id" },
    columns.setTarget,
  );
  const reference = tablePicker(
    "Reference",
    datastores,
    { datastore: "ref_datastore_id", container: "ref_container_id" },
    columns.setReference,
  );
  await Promise.all([target.start(check?.container_id), reference.start(properties.ref_container_id)]);
  const name = textInput(check?.name.startsWith("check #") ? "" : check?.name, "orders_match");
  const description = textInput(check?.description);
  const filter = textInput(check?.filter, "status = 'active'");
  const statuses = changeTypes(properties);
  const tolerances = comparators(properties);

  /** @type {(title: string, ...children: (HTMLElement | false)[]) => HTMLElement} */
  const section = (title, ...children) => card({ title }, h("div", "stack form-section", children));
  const cards = [
    section(
      "What to compare",
      field("Name", name, { members: ["name"], hint: "Reports and the command line call it this." }),
      field("Description", description, { members: ["description"] }),
      target.element,
      reference.element,
      field("Filter", filter, { members: ["filter"], hint: "A Spark SQL condition. It narrows the target only." }),
      columns.element,
    ),
    section("What counts as a difference", rule === "dataDiff" && statuses.element, tolerances.element),
  ];

  function body() {
    const { identifiers, passed, fields } = columns.chosen();
    const problems = [
      ...(columns.comparesNothing() ? [{ loc: ["fields"], msg: "Tick a column to compare." }] : []),
      ...(rule === "dataDiff" ? statuses.problems(identifiers.length > 0) : []),
      ...tolerances.problems(identifiers.length > 0),
    ];
    if (problems.length > 0) throw new ApiError(422, problems);
    return {
      name: name.value,
      rule,
      container_id: target.chosen().container,
      description: description.value,
      fields,
      filter: filter.value.trim() || null,
      // A PUT replaces all properties, so those that the form does not know are sent back unchanged.
      properties: {
        ...properties,
        ref_datastore_id: reference.chosen().datastore,
        ref_container_id: reference.chosen().container,
        id_field_names: identifiers,
        passthrough_field_names: passed,
        diff_change_types: rule === "dataDiff" ? statuses.chosen() : undefined,
        ...tolerances.chosen(),
      },
    };
  }
  return { cards, body };
}

/** @param {Properties} properties */
function changeTypes(properties) {
  const ticked = new Set(properties.diff_change_types ?? STATUSES);
  const meanings = { changed: "other values", removed: "only in the target", added: "only in the reference" };
  const boxes = STATUSES.map((status) =>
    checkbox([status, " ", h("span", "muted", meanings[status])], ticked.has(status), (checked) =>
      checked ? ticked.add(status) : ticked.delete(status),
    ),
  );
  const group = h("div", { class: "choices", role: "group", tabindex: -1 }, boxes);
  return {
    element: field("Rows that fail the check", group, { members: ["diff_change_types"] }),
    chosen: () => STATUSES.filter((status) => ticked.has(status)),
    /** @param {boolean} pairsRows */
    problems(pairsRows) {
      const loc = ["diff_change_types"];
      if (ticked.size === 0) return [{ loc, msg: "Tick at least one, or the check could never fail." }];
      const needsPairs = ticked.size === 1 && ticked.has("changed") && !pairsRows;
      return needsPairs ? [{ loc, msg: "Rows count as changed only if they pair. Tick a row identifier." }] : [];
    },
  };
}
