import { fill, h } from "../viewer/dom.js";
import { messageOf } from "../viewer/format.js";
import { lines } from "../viewer/parts.js";
import { api, getAll } from "./api.js";
import { field } from "./form_parts.js";

/** @import { Container, Datastore } from "./types.js" */

/**
 * Builds the controls that choose a datastore and then one of its tables.
 * @param {string} title
 * @param {Datastore[]} datastores
 * @param {{datastore: string, container: string}} members The names of the two choices in a check's body.
 * @param {(container: Container | null) => void} onChange
 */
export function tablePicker(title, datastores, members, onChange) {
  const stores = h("select", { required: true }, options(datastores, "Choose a datastore"));
  const tables = h("select", { required: true }, options([], "Choose a table"));
  const failure = h("div", { class: "problem", role: "alert" });
  const waiting = h("p", { role: "status", class: "muted loading" });
  let latestRequest = 0;

  /**
   * Waits for a request and uses its answer, unless a later choice has been made meanwhile.
   * @template Answer
   * @param {Promise<Answer> | null} request
   * @param {(answer: Answer) => unknown} use
   */
  async function load(request, use) {
    const number = ++latestRequest;
    fill(failure);
    onChange(null);
    fill(waiting, request && "Reading… A large compressed file takes a while.");
    try {
      const answer = await request;
      if (answer && number === latestRequest) await use(answer);
    } catch (error) {
      if (number === latestRequest) fill(failure, lines(messageOf(error)));
    }
    if (number === latestRequest) fill(waiting);
  }

  function listTables() {
    fill(tables, options([], stores.value ? "Loading…" : "Choose a table"));
    const request = stores.value ? getAll("/containers", { datastore: stores.value }) : null;
    return load(request, (containers) => fill(tables, options(containers, "Choose a table")));
  }

  stores.addEventListener("change", listTables);
  tables.addEventListener("change", () =>
    load(tables.value ? api("GET", `/containers/${tables.value}`) : null, onChange),
  );

  return {
    element: h(
      "div",
      "",
      h(
        "div",
        "fields",
        field(`${title} datastore`, stores, { members: [members.datastore] }),
        field(`${title} table`, tables, { members: [members.container] }),
      ),
      waiting,
      failure,
    ),
    chosen: () => ({ datastore: Number(stores.value), container: Number(tables.value) }),

    /** @param {number | null | undefined} id The table to start with. */
    async start(id) {
      if (id) {
        await load(api("GET", `/containers/${id}`), async (/** @type {Container} */ container) => {
          stores.value = String(container.datastore_id);
          await listTables();
          tables.value = String(id);
          onChange(container);
        });
      } else if (datastores.length === 1) {
        stores.selectedIndex = 1;
        await listTables();
      }
    },
  };
}

/**
 * @param {{id: number, name: string}[]} items
 * @param {string} prompt
 */
function options(items, prompt) {
  return [h("option", { value: "" }, prompt), ...items.map(({ id, name }) => h("option", { value: id }, name))];
}
