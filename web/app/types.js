// What the API sends, as /api/openapi.json describes it.

/** @import { AcceptedLine, Column, Outcome, Result, Status } from "../viewer/types.js" */

/**
 * @template Item
 * @typedef {{items: Item[], total: number, page: number, pages: number}} Paged
 */

/** @typedef {{id: number, name: string, type: string}} Datastore */
/** @typedef {{id: number, name: string, datastore_id: number, fields: Column[], primary_key: string[]}} Container */

/**
 * @typedef {object} Properties
 * @property {number} [ref_datastore_id]
 * @property {number} [ref_container_id]
 * @property {string[] | null} [id_field_names]
 * @property {string[] | null} [passthrough_field_names]
 * @property {Status[] | null} [diff_change_types]
 * @property {{epsilon: string | number, as_absolute?: boolean} | null} [numeric_comparator]
 * @property {{millis: string | number} | null} [duration_comparator]
 * @property {{ignore_whitespace: boolean} | null} [string_comparator]
 */

/**
 * @typedef {object} Check
 * @property {number} id
 * @property {string} name
 * @property {string} rule
 * @property {string | null} description
 * @property {"Active" | "Disabled" | "Draft" | "Discarded" | "Invalid"} status
 * @property {boolean} read_only
 * @property {number | null} container_id
 * @property {string[] | null} fields
 * @property {string | null} filter
 * @property {Properties | null} properties
 * @property {string | null} target
 * @property {string | null} reference
 * @property {Record<string, unknown> | null} definition
 * @property {string | null} yaml
 * @property {string | null} problem Why the check no longer fits the suite.
 * @property {string | null} revision
 * @property {{id: number, status: "queued" | "running"} | null} under_way
 * @property {Outcome | null} last_status
 * @property {string | null} last_run_at
 * @property {number} active_anomalies
 * @property {TrendPoint[]} trend
 */

/**
 * @typedef {object} TrendPoint
 * @property {number} run_id
 * @property {number | null} operation_id
 * @property {string} started_at
 * @property {Outcome} status
 * @property {string | null} value
 * @property {number} results
 * @property {number} not_passed
 * @property {number | null} flagged_rows
 * @property {string} message
 */

/**
 * @typedef {object} Operation
 * @property {number} id
 * @property {"queued" | "running" | "success" | "failed" | "aborted"} result
 * @property {number | null} run_id
 * @property {number | null} seconds
 * @property {string | null} message
 * @property {number[]} check_ids
 * @property {string} created_at
 * @property {string | null} started_at
 * @property {string | null} ended_at
 * @property {{check: string, stage: string, rows: number, steps_done: number, steps: number} | null} progress
 * @property {Outcome | null} outcome
 * @property {{name: string, check: string, status: Outcome, actual_text: string | null, message: string | null, anomaly_id: number | null}[]} [results]
 */

/** @typedef {"Active" | "Acknowledged" | "Resolved"} AnomalyStatus */

/**
 * @typedef {object} Anomaly
 * @property {number} id
 * @property {AnomalyStatus} status
 * @property {string} name
 * @property {string} type
 * @property {string} message
 * @property {string} created_at
 * @property {number | null} quality_check_id
 * @property {Record<string, unknown>} definition
 * @property {Result} result
 */

/** @typedef {{id: number, result: string, row: AcceptedLine, created_at: string}} AcceptedRow */

/**
 * The context that a page gets each time it is drawn.
 * @typedef {object} Visit
 * @property {string[]} path What follows the page's name in the address.
 * @property {URLSearchParams} query
 * @property {() => Promise<void>} refresh Draws the page again, keeping the focus.
 * @property {(milliseconds: number) => void} refreshIn
 * @property {(action: () => Promise<unknown>) => Promise<void>} act Runs an action, and shows why if it fails.
 */

/** @typedef {(visit: Visit) => Promise<import("../viewer/dom.js").Children>} Page */

export {};
