// The JSON of `tieout diff` and `tieout run`, as docs/results.md describes it.

/** @typedef {string | null} Value A cell's exact text, or null for NULL. It is never turned into a number. */
/** @typedef {Record<string, Value>} Row Its keys are in no useful order: take that from a list of columns. */
/** @typedef {"changed" | "removed" | "added"} Status */
/** @typedef {"left" | "right"} SideName */
/** @typedef {{name: string, type: string}} Column */

/**
 * @typedef {object} Side
 * @property {string} name
 * @property {number} rows
 * @property {number} filtered
 * @property {number} unique_key_rows
 * @property {number} duplicate_keys
 * @property {number} duplicate_key_rows
 * @property {Column[]} columns
 * @property {Row[]} preview
 */

/**
 * @typedef {object} Schema
 * @property {string[]} left_only
 * @property {string[]} right_only
 * @property {{left: string, right: string}[]} [pairs]
 * @property {{column: string, left: string, right: string}[]} type_changes
 * @property {number} columns
 * @property {number} matching_columns
 */

/**
 * @typedef {object} ColumnResult
 * @property {number} equal
 * @property {number} changed
 * @property {number} tolerated
 * @property {number} respelled
 * @property {string | null} relaxed_by
 * @property {{cause: string, cells: number, message: string, flag: string | null, hint?: string | null, partial: boolean}[]} causes
 * @property {{left: Value, right: Value, cells: number, estimated: boolean}[]} commonest_changes
 * @property {{path: string, cells: number, estimated: boolean}[]} paths
 */

/** @typedef {{status: Status, key: Row, row?: number, changed: string[], left: Row | null, right: Row | null}} Sample */
/** @typedef {{column?: string, cause?: string, slice?: Value, samples: Sample[]}} Examples */
/** @typedef {Record<Status | "equal", number>} Counts */
/** @typedef {{column: string, groups: (Counts & {value: Value})[], remainder: (Counts & {values: number}) | null}} Breakdown */
/** @typedef {{low: string, high: string, count: number}} Bin */

/**
 * @typedef {object} Description
 * @property {number} count
 * @property {number} nulls
 * @property {number} distinct
 * @property {boolean} estimated
 * @property {boolean} [masked]
 * @property {string} [min]
 * @property {string} [max]
 * @property {{percent: number, value: string}[]} [quantiles]
 * @property {Bin[]} [histogram]
 * @property {{value: string, count: number}[]} [top]
 */

/**
 * @typedef {object} ErrorCounts
 * @property {number} became_null
 * @property {number} was_null
 * @property {Description} [edit_distance]
 * @property {{true_to_false: number, false_to_true: number}} [flips]
 */

/** @typedef {{left: Description, right: Description, error: Description & ErrorCounts}} Delta */
/** @typedef {{count: number, by_column: Record<string, Description>}} RowsProfile */

/**
 * @typedef {object} Rule
 * @property {string} cause
 * @property {string} column
 * @property {number} cells
 * @property {boolean} estimated
 * @property {string} message
 * @property {boolean} loses_information
 * @property {{left: Value, right: Value}[]} examples
 * @property {number} step
 * @property {number | null} rows_left
 */

/** @typedef {{changed: string[], left: Row, right: Row}} LikelyPair */

/**
 * @typedef {object} Explanation
 * @property {Rule[]} rules
 * @property {{message: string}[]} near_misses
 * @property {Record<Status, number>} remaining
 * @property {Sample[]} remaining_samples
 * @property {Pick<Diff, "rows" | "schema" | "columns" | "change_sets">} remainder
 * @property {{message: string}[]} slices
 * @property {{message: string}[]} file_slices
 * @property {LikelyPair[]} likely_pairs
 * @property {{message: string} | null} natural_key
 * @property {string} shell
 * @property {string} yaml
 */

/** @typedef {{reason?: string | null, expires?: string | null}} Terms Why a row is accepted, and until which day. */
/** @typedef {{status: Status, key?: Row, row?: number, left?: Row | null, right?: Row | null} & Terms} AcceptedLine */
/** @typedef {(lines: AcceptedLine[]) => Promise<unknown>} SaveLines Keeps accepted rows with a check. */

/**
 * @typedef {object} Accepted
 * @property {Record<Status, number>} rows
 * @property {number} expired
 * @property {number} unused
 * @property {{reason: string | null, rows: number}[]} reasons
 * @property {(Sample & Terms)[]} samples
 */

/**
 * @typedef {object} Diff
 * @property {"SAME" | "DIFFERENT" | "PASSED"} verdict
 * @property {"key" | "position" | "multiset" | "set"} matching
 * @property {string[]} key
 * @property {string[]} passthrough
 * @property {Status[]} flagged_statuses
 * @property {number} allowed
 * @property {Side} left
 * @property {Side} right
 * @property {Schema} schema
 * @property {Counts & {ignored: number, flagged: number, accepted?: number}} rows
 * @property {Record<string, ColumnResult>} columns
 * @property {{columns: string[], rows: number, remainder?: boolean, sets?: number}[]} change_sets
 * @property {Sample[]} samples
 * @property {Examples[]} [examples]
 * @property {string[]} findings
 * @property {string[]} remarks
 * @property {{code: string, message: string}[]} notes
 * @property {string[]} [masked]
 * @property {Accepted} [accepted]
 * @property {Explanation} [explanation]
 * @property {Breakdown} [by]
 * @property {{inner: {by_column: Record<string, Delta>, equal_rows: RowsProfile}, outer: Record<SideName, RowsProfile>}} [profile]
 */

/** @typedef {"pass" | "fail" | "error"} Outcome */
/** @typedef {{datasource: string, dataset: string, title: string, version: string | null}} CheckedTable */
/** @typedef {{rule: string, effect: string, reason: string}} CheckRule */

/**
 * The optional members are missing from results that an older release stored.
 * @typedef {object} Result
 * @property {string} name
 * @property {string} check
 * @property {string} type
 * @property {Outcome} status
 * @property {string | null} actual_text
 * @property {string | null} expected
 * @property {string | null} message
 * @property {Record<string, string>} figures
 * @property {string[]} [example_columns]
 * @property {Row[]} examples
 * @property {{message: string}[]} notes
 * @property {number} seconds
 * @property {Diff | null} diff
 * @property {string} [description]
 * @property {CheckedTable[]} [tables] The target comes first.
 * @property {"new" | "fixed" | "better" | "worse" | "same" | null} [change]
 * @property {{status: Outcome, actual_text: string | null} | null} [previous]
 * @property {CheckRule[]} [rules]
 * @property {string[]} [warnings]
 */

/** @typedef {{number: number, result: Result}} Entry A result and its place in the suite, which counts from 1. */
/** @typedef {{result: string, measure: string, value: Value, compare_value: Value, status: string}} Total */

/**
 * @typedef {object} SourceCoverage
 * @property {string} name
 * @property {string | null} problem
 * @property {number} tables
 * @property {number} compared
 * @property {string[]} uncovered
 * @property {string[]} not_compared
 * @property {string[]} excluded
 * @property {{table: string, uncovered: string[], ignored: string[]}[]} columns
 */

/** @typedef {{complete: boolean, sources: SourceCoverage[]}} Coverage */

/**
 * @typedef {object} Suite
 * @property {"PASSED" | "FAILED" | "ERROR"} verdict
 * @property {string} suite
 * @property {string} suite_sha256
 * @property {string} version
 * @property {string} started_at
 * @property {number} seconds
 * @property {{name: string, type: string, location: string}[]} sources
 * @property {{id: number, started_at: string} | null} previous_run
 * @property {string[]} warnings
 * @property {string[]} remarks
 * @property {Total[]} totals
 * @property {Coverage | null} coverage
 * @property {Result[]} results
 */

export {};
