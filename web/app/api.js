import { askForToken, token } from "./token.js";

/** @import { Paged } from "./types.js" */

/** @typedef {{loc: (string | number)[], msg: string}} Problem */

export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {string | Problem[]} detail
   */
  constructor(status, detail) {
    super(typeof detail === "string" ? detail : detail.map((problem) => problem.msg).join("\n"));
    this.status = status;
    this.problems = typeof detail === "string" ? [] : detail;
  }
}

/**
 * @param {"GET" | "POST" | "PUT" | "DELETE"} method
 * @param {string} path
 * @param {unknown} [body]
 * @returns {Promise<any>} The caller states the type.
 */
export async function api(method, path, body) {
  const response = await send(method, path, { body });
  return response.status === 204 ? null : response.json();
}

/**
 * @param {string} path
 * @param {AbortSignal} signal
 */
export async function getFile(path, signal) {
  const response = await send("GET", path, { signal });
  return response.blob().catch(() => {
    throw new ApiError(0, "The download broke off.");
  });
}

/**
 * @param {string} method
 * @param {string} path
 * @param {{body?: unknown, signal?: AbortSignal}} options
 * @returns {Promise<Response>}
 */
async function send(method, path, { body, signal }) {
  const bearer = token();
  if (bearer === null) throw new ApiError(401, "No token.");
  const response = await fetch(`/api${path}`, {
    method,
    headers: { Authorization: `Bearer ${bearer}`, ...(body !== undefined && { "Content-Type": "application/json" }) },
    body: JSON.stringify(body),
    signal,
  }).catch(() => {
    throw new ApiError(0, "The server does not answer. Is tieout serve still running?");
  });
  if (response.ok) return response;
  const mayLoseWork = method !== "GET" || document.querySelector("main .check-form");
  if (response.status === 401 && mayLoseWork && (await askForToken())) return send(method, path, { body, signal });
  const answer = await response.json().catch(() => null);
  throw new ApiError(response.status, answer?.detail ?? `The server answered ${response.status}.`);
}

/**
 * Fetches one page of a list. If the list has shrunk and that page is gone, it fetches the last page.
 * @param {string} path
 * @param {Record<string, string>} query
 * @returns {Promise<Paged<any>>}
 */
export async function getPage(path, query) {
  /** @type {Paged<unknown>} */
  const paged = await api("GET", `${path}?${new URLSearchParams(query)}`);
  return paged.pages > 0 && paged.page > paged.pages ? getPage(path, { ...query, page: String(paged.pages) }) : paged;
}

/**
 * Fetches the items on every page of a list.
 * @param {string} path
 * @param {Record<string, string>} [query]
 */
export async function getAll(path, query = {}) {
  const items = [];
  for (let page = 1, pages = 1; page <= pages; page++) {
    const paged = await getPage(path, { ...query, page: String(page), size: "1000" });
    items.push(...paged.items);
    pages = paged.pages;
  }
  return items;
}
