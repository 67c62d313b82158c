// Runs a recorded task again, with no model, on a copy of its application that has other data, and with other texts.

import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { withSite } from './application.js';
import { runWithParkings } from './parked-replay.js';
import { until } from './until.js';

/**
 * @param {import('./agent.js').Agent} agent
 * @param {import('./application.js').Application} application
 * @param {{ installed: string, results: string }} folders
 * @param {string} recordedId
 * @param {boolean} [parks] The session is parked in the middle of each form.
 * @returns {Promise<string>} What was done. Throws if the replay stopped, or left the wrong data.
 */
export async function replay(agent, application, folders, recordedId, parks) {
  const recorded = await (await agent.request(`/v1/sessions/${recordedId}/script`)).text();
  await writeFile(join(folders.results, 'script.json'), recorded);
  const told = (/** @type {string} */ text) =>
    Object.entries(application.variants ?? {}).reduce((changed, [old, other]) => changed.replaceAll(old, other), text);

  return withSite(application, { ...folders, isChanged: true }, async site => {
    const script = JSON.parse(recorded.replaceAll(new URL(JSON.parse(recorded).url).origin, site.url));
    /** @type {[string, string][]} A record has no password. */
    const texts = script.variables.map((/** @type {string} */ name) => [
      name,
      script.recorded[name] ?? application.login?.split(' ')[2],
    ]);
    const variables = Object.fromEntries(texts.map(([name, text]) => [name, told(text)]));
    await application.prepare?.(agent, site);
    await agent.open(script.url, script.open);
    let parkings = '';
    try {
      /** @type {import('./parked-replay.js').Run} */
      const run = async commands => {
        const reply = await (
          await agent.request(`/v1/sessions/${agent.sessionId}/act`, { commands, variables })
        ).json();
        await writeFile(join(folders.results, 'replay.json'), JSON.stringify(reply));
        if (reply.success) return reply;
        const cause = reply.results?.at(-1).detail ?? reply.detail;
        throw new Error(`the replay stopped at ${JSON.stringify(commands[reply.stopped_at])}\n${cause}`);
      };
      if (parks)
        parkings = ` and ${await runWithParkings(agent, script.commands, run, application.reopening ?? [])} parkings`;
      else await run(script.commands);
      // The application may still be saving.
      const check = () => application.check(site, told);
      await until('the result', () =>
        check().then(
          () => true,
          () => false,
        ),
      ).catch(check);
    } finally {
      await agent.close();
    }
    return `replayed ${script.commands.length} commands${parkings}, with ${texts.filter(([, text]) => told(text) !== text).length} of ${texts.length} variables changed`;
  });
}
