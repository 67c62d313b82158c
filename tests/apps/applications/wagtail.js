import assert from 'node:assert/strict';
import { appendFile, copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fixture } from '../support/application.js';
import { run } from '../support/processes.js';

const USER = 'ada';
const PASSWORD = 'Oolong+42';
const SETTINGS =
  '\nWAGTAIL_ENABLE_UPDATE_CHECK = False\nWAGTAIL_GRAVATAR_PROVIDER_URL = None\nWAGTAIL_ENABLE_WHATS_NEW_BANNER = False\n' +
  // An autosave and a publish would otherwise lock each other out.
  'DATABASES["default"]["OPTIONS"] = {"transaction_mode": "IMMEDIATE", "timeout": 30}\n';
const MORE_PAGES = `
from home.models import HomePage
HomePage.objects.get().add_child(instance=HomePage(title="Home brewing"))
`;

/**
 * @param {import('../support/application.js').Site} site
 * @param {string[]} args
 */
export const manage = ({ installed, data }, ...args) =>
  run(join(installed, 'bin/python'), [join(data, 'manage.py'), ...args], {
    env: { DJANGO_SUPERUSER_PASSWORD: PASSWORD },
  });

/** @type {import('../support/application.js').Application} */
export default {
  packages: { from: 'pypi', pinned: ['wagtail==8.1.1'] },
  login: `${USER} / ${PASSWORD} at /admin/`,

  async start(site) {
    const { installed, data, port, serve } = site;
    await run(join(installed, 'bin/wagtail'), ['start', 'club', data]);
    await appendFile(join(data, 'club/settings/base.py'), SETTINGS);
    await copyFile(fixture('wagtail_models.py'), join(data, 'home/models.py'));
    await manage(site, 'makemigrations');
    await manage(site, 'migrate');
    await manage(site, 'createsuperuser', '--noinput', '--username', USER, '--email', 'ada@club.example');
    if (site.isChanged) await manage(site, 'shell', '--command', MORE_PAGES);
    await serve(join(installed, 'bin/python'), ['manage.py', 'runserver', '--noreload', `127.0.0.1:${port}`], {
      ready: '/admin/login/',
    });
  },

  async task(agent, { url }) {
    await agent.open(`${url}/admin/`);
    await agent.type('Username', USER);
    await agent.type('Password', PASSWORD, { press_enter: true });
    await agent.click('button "Pages"');
    await agent.click('Home English');
    await agent.click('link "Add child page"');
    await agent.click('link "Event page"');
    await agent.act(
      { action: 'fill', element: 'Title', value: 'Tea tasting' },
      { action: 'fill', element: 'Day', value: '2031-04-17' },
      { action: 'select', element: 'Audience', value: 'Members only' },
      { action: 'fill', element: 'Summary', value: 'Six teas.\nBring a cup.' },
      { action: 'click', element: 'Insert a block', within: 'Programme' },
      { action: 'click', element: 'option "Heading"' },
      { action: 'fill', element: 'Heading', value: 'Green teas' },
      { action: 'click', element: 'More actions' },
    );
    await agent.moment('editor');
    await agent.click('button "Publish"');
    await agent.moment('published');
  },

  variants: { '2031-04-17': '2029-11-03' },

  async check(site, told) {
    const [{ fields }] = JSON.parse(await manage(site, 'dumpdata', 'home.EventPage'));
    assert.deepEqual([fields.day, fields.audience], [told('2031-04-17'), 'members']);
    assert.equal(JSON.parse(await manage(site, 'dumpdata', 'wagtailcore.Page')).at(-1).fields.live, true);
    assert.match(fields.summary, /^<p[^>]*>Six teas\.<\/p><p[^>]*>Bring a cup\.<\/p>$/);
    assert.match(fields.programme, /^\[\{"type": "heading", "value": "Green teas", "id": "[^"]+"\}\]$/);
  },
};
