// The parts of the API's replies that the dashboard reads.

/**
 * @typedef {object} Usage
 * @property {string} tenant
 * @property {number} open_sessions
 * @property {number} hidden_sessions
 * @property {number} parked_sessions
 * @property {number} stored_bytes
 * @property {{max_sessions: number, max_parked_sessions: number, rate: number, max_stored_bytes: number}} quota
 */

/**
 * @typedef {object} Session
 * @property {string} session_id
 * @property {'open' | 'closed'} status
 * @property {'active' | 'resting' | 'parked' | null} activity
 * @property {string | null} close_reason
 * @property {string} url
 * @property {string} title
 * @property {string | null} thread_id
 * @property {string | null} bot_id
 * @property {string | null} needs_human
 * @property {number} failed_steps
 * @property {string} created_at
 * @property {string} last_used_at
 * @property {string | null} closed_at
 */

/**
 * @typedef {object} Deed What a step and a command of a batch have in common.
 * @property {Record<string, unknown> | null} input
 * @property {{role: string, name: string, within: string | null, box: Box} | null} target
 * @property {string | null} error
 * @property {string | null} detail
 * @property {number | null} http_status
 */

/**
 * @typedef {object} StepFacts
 * @property {string} tool
 * @property {Actor} actor
 * @property {string | null} failure
 * @property {string} at
 * @property {number} duration_ms
 * @property {string} url
 * @property {string | null} screenshot_path
 * @property {string | null} snapshot
 * @property {StepEvent[]} events
 * @property {Write[]} writes
 * @property {(Deed & {action: string, success: boolean})[]} commands
 */

/**
 * @typedef {object} Approval A write that waits for an answer.
 * @property {string} approval_id
 * @property {string} session_id
 * @property {string} method
 * @property {string} url
 * @property {string} body
 * @property {string} expires_at
 */

/** @typedef {{method: string, url: string, status: number | null, error: string | null, approval_id?: string}} Write */
/** @typedef {Deed & StepFacts} Step */
/** @typedef {'agent' | 'person' | 'system'} Actor */
/** @typedef {{type: string} & Record<string, unknown>} StepEvent */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {{tool: string, actor: Actor, at: string}} RunningCall */

/**
 * @typedef {object} Frame A reply of `watch`.
 * @property {string} tab_id
 * @property {string} url
 * @property {number} width
 * @property {number} height
 * @property {string | null} image
 * @property {string | null} why_no_image
 * @property {string | null} document_id
 * @property {boolean} loading
 * @property {boolean} awaits_approval
 * @property {number} blocked_writes
 * @property {{type: string, message: string, default_text?: string} | null} dialog
 * @property {{message: string, at: string}[]} alerts
 * @property {Picker | null} picker
 * @property {{multiple: boolean} | null} file_chooser
 * @property {string | null} login_origin
 * @property {string | null} needs_human
 * @property {RunningCall[]} running
 * @property {'agent' | 'you' | 'another_person'} control
 * @property {boolean} may_control
 * @property {Tab[]} tabs
 * @property {string | null} popup_tab_id
 * @property {string | null} [snapshot]
 * @property {Message[] | null} [messages]
 * @property {Exchange[] | null} [requests]
 */

/** @typedef {{error: string, detail: string, effect: 'none' | 'started'}} Problem */
/** @typedef {{type: string, label: string, value: string, min: string, max: string, options: PickerOption[]}} Picker */
/** @typedef {{label: string, group: string, selected: boolean, disabled: boolean}} PickerOption */
/** @typedef {{kind: string, text?: string, delta_x?: number, delta_y?: number} & Record<string, unknown>} RawInput */
/** @typedef {{tab_id: string, url: string, title: string, active: boolean}} Tab */
/** @typedef {{level: string, text: string, at: string}} Message */
/** @typedef {{method: string, url: string, status: number | null, type: string, duration_ms: number | null, error: string | null}} Exchange */

/** @typedef {(tool: string, input: object, until?: AbortSignal) => Promise<void>} RunTool Takes control, and runs a tool on the tab that is shown. */

export {};
