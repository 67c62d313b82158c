import { agents } from './agents.js';
import { application } from './application.js';
import { boot } from './boot.js';
import { cards } from './cards.js';
import { click } from './click.js';
import { distance } from './distance.js';
import { fetchCost, fetches } from './fetch.js';
import { fileScale } from './file-scale.js';
import { gate } from './gate.js';
import { idle } from './idle.js';
import { load } from './load.js';
import { memory } from './memory.js';
import { neighbour } from './neighbour.js';
import { open } from './open.js';
import { overload } from './overload.js';
import { pageScale } from './page-scale.js';
import { parking } from './parking.js';
import { rowScale } from './row-scale.js';
import { snapshot } from './snapshot.js';
import { soak } from './soak.js';
import { tasks } from './tasks.js';
import { typing } from './typing.js';
import { waking } from './waking.js';

/**
 * In running order: `memory` needs a fresh driver, which the first measure gets for free.
 * @type {import("../types.js").Measure<any, any>[]}
 */
export const MEASURES = [
  ...[memory, open, click, neighbour, snapshot, boot, application, gate, tasks],
  ...[typing, distance, fetchCost, fetches, fileScale, overload],
  ...[idle, waking, agents, parking, pageScale, cards, load, rowScale, soak],
];
