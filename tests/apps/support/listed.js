// Does a task again under `writes: deny`, with only the `allowed_writes` that its ungated run's timeline gave.

import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { withSite } from './application.js';

/**
 * @param {import('./agent.js').Agent} agent A new one.
 * @param {import('./application.js').Application} application
 * @param {{ installed: string, results: string }} folders
 * @param {{ sessionId: string, url: string }} ungated The first run, and the origin of its copy of the application.
 * @returns {Promise<string>} What was done. Throws if the task stopped, or left the wrong data.
 */
export async function runListed(agent, application, folders, ungated) {
  /** @type {{ allowed_writes: string[] }} */
  const { allowed_writes: entries } = await (await agent.request(`/v1/sessions/${ungated.sessionId}/timeline`)).json();
  await writeFile(join(folders.results, 'allowed_writes.json'), JSON.stringify(entries, null, 2));
  return withSite(application, folders, async site => {
    const moved = entries.map(entry => entry.replace(new URL(ungated.url).host, new URL(site.url).host));
    agent.openOptions = { writes: 'deny', allowed_writes: moved };
    try {
      await application.prepare?.(agent, site);
      await application.task?.(agent, site);
      await application.check(site, text => text);
    } finally {
      await agent.close();
      await writeFile(join(folders.results, 'listed.txt'), agent.transcript.join('\n\n'));
    }
    const blocked = agent.transcript.join('\n').match(/^.*\b(write|request)_blocked\b.*$/gm) ?? [];
    if (agent.faults.length || blocked.length) throw new Error(['under deny:', ...agent.faults, ...blocked].join('\n'));
    return `done again under deny, with the timeline's ${entries.length} allowed writes`;
  });
}
