// Twenty tasks for a model, in two rounds. Those of a round do not depend on each other.

import assert from 'node:assert/strict';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { manage } from '../applications/django-admin.js';
import { manage as manageWagtail } from '../applications/wagtail.js';
import { sql } from '../applications/wordpress.js';
import { api } from '../support/http.js';
import { inboxFlags, sentMail } from '../support/mail.js';
import { savedByPage } from '../support/widget-page.js';

/** @import { Site } from '../support/application.js' */

/**
 * @typedef {object} Task
 * @property {string} application A file in applications/.
 * @property {string} words What the model is told.
 * @property {(site: Site) => Promise<void>} check Throws unless the application holds the result. Uses no browser.
 */

const basic = 'ada:Oolong+42';
const same = assert.deepEqual;

/** @type {(site: Site, model: string, name: string) => Promise<any>} */
async function djangoRecord(site, model, name) {
  /** @type {{ fields: Record<string, any> }[]} */
  const records = JSON.parse(await manage(site, 'dumpdata', '--natural-foreign', model));
  return records.find(({ fields }) => (fields.username ?? fields.name) === name)?.fields;
}

/** @type {(site: Site, path: string) => Promise<any>} */
const gitea = ({ url }, path) => api(`${url}/api/v1/repos/ada/${path}`, { basic });
/** @type {(site: Site, path: string) => Promise<any>} */
const redmine = ({ url }, path) => api(`${url}/${path}`, { basic });
/** @type {(items: { name: string }[]) => string[]} */
const names = items => items.map(item => item.name).sort();

/** @type {Task[][]} */
export const ROUNDS = [
  [
    {
      application: 'django-admin',
      words: 'Create a group "Tasters" that may view users and view groups, and nothing else.',
      async check(site) {
        const { permissions } = await djangoRecord(site, 'auth.Group', 'Tasters');
        same(permissions.map((/** @type {string[]} */ [code]) => code).sort(), ['view_group', 'view_user']);
      },
    },
    {
      application: 'django-admin',
      words: 'Make the user ben inactive, give him the address ben@shop.example, and put him in the group Editors.',
      async check(site) {
        const { is_active, email, groups } = await djangoRecord(site, 'auth.User', 'ben');
        same([is_active, email, groups], [false, 'ben@shop.example', [['Editors']]]);
      },
    },
    {
      application: 'gitea',
      words:
        'In the repository ada/shop, create a milestone "Spring". Then open an issue "Add VAT" in that milestone, with the label enhancement.',
      async check(site) {
        const [{ title, milestone, labels }] = await gitea(site, 'shop/issues?type=issues');
        same([title, milestone?.title, names(labels)], ['Add VAT', 'Spring', ['enhancement']]);
      },
    },
    {
      application: 'gitea',
      words:
        'In the repository ada/shop, add a file NOTES.md with the text "Tea first." on a new branch called notes, and open a pull request "Add notes" for it.',
      async check(site) {
        const [{ title, head }] = await gitea(site, 'shop/pulls');
        const { content } = await gitea(site, 'shop/contents/NOTES.md?ref=notes');
        same([title, head.ref, atob(content).trim()], ['Add notes', 'notes', 'Tea first.']);
      },
    },
    {
      application: 'redmine',
      words:
        'In the project Shop, give the issues "Kettle leaks" and "Spout drips" the priority High, and assign them to Ben Okri. Leave the other issue alone.',
      async check(site) {
        const { issues } = await redmine(site, 'issues.json?sort=id');
        same(
          issues.map((/** @type {any} */ issue) => `${issue.priority.name} ${issue.assigned_to?.name ?? ''}`),
          ['High Ben Okri', 'Normal ', 'High Ben Okri'],
        );
      },
    },
    {
      application: 'wordpress',
      words: 'Create a category "Scones" under Recipes, and make it the only category of the post "Opening hours".',
      async check(site) {
        const categories = await sql(
          site,
          `select term.name, parent.name from club.wp_posts join club.wp_term_relationships on object_id = ID
           join club.wp_term_taxonomy kind using (term_taxonomy_id) join club.wp_terms term using (term_id)
           left join club.wp_terms parent on parent.term_id = kind.parent
           where post_type = 'post' and post_title = 'Opening hours'`,
        );
        same(categories, 'Scones\tRecipes');
      },
    },
    {
      application: 'tiddlywiki',
      words: 'Save two tiddlers, both with the tag tea: "Assam" with the text "Malty." and "Sencha" with "Grassy."',
      async check({ url }) {
        for (const [title, wanted] of Object.entries({ Assam: 'Malty.', Sencha: 'Grassy.' })) {
          const { text, tags } = await api(`${url}/recipes/default/tiddlers/${title}`);
          same([text.trim(), tags], [wanted, 'tea']);
        }
      },
    },
    {
      application: 'roundcube',
      words: 'Reply to the one unread message with "They cost 42." Also flag the message about the van.',
      async check(site) {
        const [{ recipients, text }, ...more] = await sentMail(site);
        same([recipients, text.includes('They cost 42.'), more], [['cleo@shop.example'], true, []]);
        assert.match((await inboxFlags(site))['Van is late'], /F/);
      },
    },
    {
      application: 'ag-grid',
      words: 'Of the customers whose name contains 777, send a reminder to the one with the lowest balance.',
      async check(site) {
        const numbers = Array.from({ length: 10_000 }, (_, at) => at + 1).filter(it => `${it}`.includes('777'));
        const [lowest] = numbers.sort((one, other) => ((one * 7919) % 10_007) - ((other * 7919) % 10_007));
        same(
          (await savedByPage(site)).map((/** @type {any} */ account) => account.customer),
          [`Customer ${lowest}`],
        );
      },
    },
    {
      application: 'nicegui',
      words:
        'Book a double room for Noor for 5 nights from 9 May 2031, with a sea view, breakfast and lunch, and a cot.',
      async check({ data }) {
        const { guest, room, nights, day, view, meals, extras } = JSON.parse(
          await readFile(join(data, 'booking.json'), 'utf8'),
        );
        same(
          [guest, room, nights, day, view, meals.sort(), extras],
          ['Noor', 'Double', 5, '2031-05-09', 'Sea', ['Breakfast', 'Lunch'], ['Cot']],
        );
      },
    },
  ],
  [
    {
      application: 'django-admin',
      words:
        'Add a user eve with the password Rooibos-77, as a staff member with the last name Adler, in the group Packers.',
      async check(site) {
        const { is_staff, last_name, groups, password } = await djangoRecord(site, 'auth.User', 'eve');
        same([is_staff, last_name, groups, password.startsWith('pbkdf2')], [true, 'Adler', [['Packers']], true]);
      },
    },
    {
      application: 'gitea',
      words: 'Create a private repository "blends" with the description "Our teas" and the MIT licence.',
      async check(site) {
        const repository = await gitea(site, 'blends');
        same([repository.private, repository.description], [true, 'Our teas']);
        assert.match(atob((await gitea(site, 'blends/contents/LICENSE')).content), /^MIT License/);
      },
    },
    {
      application: 'gitea',
      words:
        'In the repository ada/shop, publish a pre-release "First brew" with the tag v0.1, and delete the label duplicate.',
      async check(site) {
        const [{ name, tag_name, prerelease, draft }] = await gitea(site, 'shop/releases');
        same([name, tag_name, prerelease, draft], ['First brew', 'v0.1', true, false]);
        const left = ['bug', 'enhancement', 'help wanted', 'invalid', 'question', 'wontfix'];
        same(names(await gitea(site, 'shop/labels')), left);
      },
    },
    {
      application: 'redmine',
      words: 'Log 2.5 hours of development on the issue "Lid is loose", and mark it as resolved and 100% done.',
      async check(site) {
        const { issue } = await redmine(site, 'issues/2.json');
        const { time_entries: entries } = await redmine(site, 'time_entries.json');
        same(
          [issue.status.name, issue.done_ratio, issue.spent_hours, entries[0].activity.name],
          ['Resolved', 100, 2.5, 'Development'],
        );
      },
    },
    {
      application: 'redmine',
      words:
        'In the project Shop, create a version "Autumn" that is due on 30 September 2099, and plan "Spout drips" for it.',
      async check(site) {
        const [{ name, due_date }] = (await redmine(site, 'projects/shop/versions.json')).versions;
        const { issue } = await redmine(site, 'issues/3.json');
        same([name, due_date, issue.fixed_version?.name], ['Autumn', '2099-09-30', 'Autumn']);
      },
    },
    {
      application: 'wordpress',
      words:
        'Set the site\'s tagline to "Leaves and water", its time zone to Lisbon, and the start of its week to Sunday.',
      async check(site) {
        const wanted = "('blogdescription', 'start_of_week', 'timezone_string') order by option_name";
        const options = await sql(site, `select option_value from club.wp_options where option_name in ${wanted}`);
        same(options, 'Leaves and water\n0\nEurope/Lisbon');
      },
    },
    {
      application: 'wordpress',
      words: 'Publish a page "Contact" with the paragraph "Write to us." Then move the post "Old prices" to the trash.',
      async check(site) {
        const page = "post_type = 'page' and post_status = 'publish' and post_title = 'Contact'";
        assert.match(await sql(site, `select post_content from club.wp_posts where ${page}`), /<p>Write to us\.<\/p>/);
        const post = "post_type = 'post' and post_title = 'Old prices'";
        same(await sql(site, `select post_status from club.wp_posts where ${post}`), 'trash');
      },
    },
    {
      application: 'wagtail',
      words:
        'Under the home page, publish an event page "Cupping" on 2 June 2031, for members only, with the summary "Ten coffees."',
      async check(site) {
        const [{ fields }] = JSON.parse(await manageWagtail(site, 'dumpdata', 'home.EventPage'));
        const page = JSON.parse(await manageWagtail(site, 'dumpdata', 'wagtailcore.Page')).at(-1).fields;
        same([page.title, page.live, fields.day, fields.audience], ['Cupping', true, '2031-06-02', 'members']);
        assert.match(fields.summary, />Ten coffees\.</);
      },
    },
    {
      application: 'node-red',
      words: 'Make the flow answer at /cost in place of /price, rename its function to "Cost order", and deploy.',
      async check({ url }) {
        /** @type {{ id: string, name?: string, url?: string }[]} */
        const nodes = await api(`${url}/flows`);
        const node = (/** @type {string} */ id) => nodes.find(it => it.id === id);
        same([node('in')?.url, node('price')?.name], ['/cost', 'Cost order']);
      },
    },
    {
      application: 'roundcube',
      words: 'Create a folder Suppliers, and move the message from Ben Okri into it.',
      async check(site) {
        same(Object.keys(await inboxFlags(site)).sort(), ['Price of kettles', 'Van is late']);
        const mailbox = join(site.data, 'dovecot/Maildir');
        const folder = (await readdir(mailbox)).find(name => name.endsWith('.Suppliers')) ?? 'no such folder';
        same((await readdir(join(mailbox, folder, 'cur'))).length, 1);
      },
    },
  ],
];
