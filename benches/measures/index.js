import { click } from "./click.js";
import { load } from "./load.js";
import { memory } from "./memory.js";
import { neighbour } from "./neighbour.js";
import { open } from "./open.js";
import { pageScale } from "./page-scale.js";
import { rowScale } from "./row-scale.js";
import { snapshot } from "./snapshot.js";
import { soak } from "./soak.js";
import { tasks } from "./tasks.js";

/**
 * In running order: `memory` needs a fresh driver, which the first measure gets for free.
 * @type {import("../types.js").Measure<any, any>[]}
 */
export const MEASURES = [memory, open, click, neighbour, snapshot, tasks, pageScale, load, rowScale, soak];
