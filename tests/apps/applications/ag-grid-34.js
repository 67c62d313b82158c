// This version keeps pinned columns in a container of their own, and leaves sorted rows in their old document order.

import current from './ag-grid.js';

/** @type {import('../support/application.js').Application} */
export default { ...current, packages: { from: 'npm', pinned: ['ag-grid-community@34.3.1'] } };
