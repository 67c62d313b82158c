/**
 * One isolated browser session. Every action resolves to the page's text afterwards.
 * @typedef {object} Session
 * @property {string} openingText
 * @property {() => Promise<string>} snapshot The whole page, uncut.
 * @property {(button: string) => Promise<string>} click
 * @property {(field: string, text: string) => Promise<string>} type
 * @property {(expression: string) => Promise<unknown>} evaluate
 * @property {() => Promise<unknown>} close
 */

/**
 * @typedef {object} Driver
 * @property {(url: string) => Promise<Session>} open
 * @property {(url: string) => Promise<string>} [fetch] A page's text, from a session that is closed again.
 * @property {() => Promise<unknown>} stop
 * @property {() => Phases} [takePhases] Server-side timings since the last take.
 */

/**
 * @typedef {object} DriverSetup
 * @property {string} chromium
 * @property {string} binary The tabyard executable.
 * @property {string} scratch An empty folder, removed once the driver has stopped.
 */

/**
 * @typedef {object} Workload
 * @property {import("./pages/server.js").Site} site
 * @property {import("./options.js").Effort} effort
 */

/**
 * @template Result
 * @template {Driver} [Subject=Driver]
 * @typedef {object} Measure
 * @property {string} name
 * @property {string[]} [drivers] Those it applies to; all when absent.
 * @property {boolean} [needsFreshDriver]
 * @property {number} [limitMinutes]
 * @property {(driver: Subject, workload: Workload) => Promise<Result>} run
 * @property {(results: Record<string, Result>) => Row[]} rows Takes results by driver name.
 */

/**
 * One line of the report.
 * @typedef {object} Row
 * @property {string} label
 * @property {string} unit
 * @property {Record<string, number>} figures By driver name.
 * @property {Record<string, number>} [p95]
 * @property {Verdict} [verdict]
 * @property {"lower" | "higher"} [chart] Which is better, for rows that are charted.
 */

/**
 * @typedef {object} Verdict
 * @property {string} target
 * @property {number} [ratio]
 * @property {boolean} [met] Absent when a figure it needs was not measured.
 */

/** @typedef {{median: number, p95: number, samples: number[]}} Summary */

/** @typedef {Record<string, Record<string, number>>} Phases Median ms, by call and then phase. */

export {};
