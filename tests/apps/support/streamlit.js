// What the recipes for Streamlit apps share.

import { join } from 'node:path';
import { fixture } from './application.js';

/**
 * @param {string} script a file in `fixtures/`
 * @returns {Pick<import('./application.js').Application, 'packages' | 'start'>}
 */
export const streamlitApp = script => ({
  packages: { from: 'pypi', pinned: ['streamlit==1.69.0'] },

  start: ({ installed, port, serve }) =>
    serve(
      join(installed, 'bin/streamlit'),
      [
        'run',
        fixture(script),
        '--server.address=127.0.0.1',
        `--server.port=${port}`,
        '--server.headless=true',
        '--server.fileWatcherType=none',
        '--browser.gatherUsageStats=false',
      ],
      { ready: '/_stcore/health' },
    ),
});
