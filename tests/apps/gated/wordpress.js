import wordpress from '../applications/wordpress.js';
import { dumpMariadb } from '../support/dump.js';
import { uploadNote } from '../support/upload.js';

const [, , PASSWORD] = String(wordpress.login).split(' ');
const POSTS = '/wp-admin/edit.php';
const AJAX = /POST \/wp-admin\/admin-ajax\.php/;
const REST = /POST \/(index\.php|wp-json)/;

/** @param {import('../support/agent.js').Agent} agent */
async function closeWelcome(agent) {
  await agent.watchFor(/"Add title"|"Close dialog"/);
  if (/"Close dialog"/.test(agent.reply)) await agent.click('Close dialog');
}

/** @type {import('../support/gated.js').GatedPlan} */
export default {
  login: { path: '/wp-login.php', user: 'Username or Email Address', password: 'Password' },
  dump: ({ data }) => dumpMariadb(`${data}/mariadb.sock`, 'club'),

  writtenByLogin: [
    /^(added wp_usermeta|changed wp_usermeta\.meta_value) .*"user_id":"1","meta_key":"session_tokens",/,
    // The first login makes the keys that sign its cookies.
    /^added wp_options .*"option_name":"(auth|logged_in)_(key|salt)",/,
  ],
  writtenByGet: [
    // Caches, and the schedule of housekeeping.
    /^(added|removed|changed) wp_options\b.*"option_name":"_site_transient_(timeout_)?(update_(core|plugins|themes)|theme_roots|wp_remote_block_patterns_\w{32})",/,
    /^added wp_options .*"option_name":"_transient_(timeout_)?dash_v2_\w{32}",/,
    /^changed wp_options\.option_value .*"option_name":"cron",/,
    // The dashboard and the editor each start with an empty draft.
    /^added wp_posts .*"post_content":"","post_title":"Auto Draft","post_excerpt":"","post_status":"auto-draft",/,
    /^added wp_usermeta .*"user_id":"1","meta_key":"wp_dashboard_quick_press_last_post_id",/,
    /^(added wp_postmeta|changed wp_postmeta\.meta_value) .*"meta_key":"_edit_lock",/,
    // The editor's first load makes the theme's empty "Custom Styles", and files it under a term for the theme.
    /^added wp_posts \{"ID":"8",.*"post_content":"\{\\"version\\": 2, \\"isGlobalStylesUserThemeJSON\\": true \}",.*"post_type":"wp_global_styles",/,
    /^added wp_terms \{"term_id":"4","name":"twentytwentythree",/,
    /^added wp_term_taxonomy \{"term_taxonomy_id":"4","term_id":"4","taxonomy":"wp_theme",/,
    /^added wp_term_relationships \{"object_id":"8","term_taxonomy_id":"4",/,
  ],

  async read(agent, { url }) {
    await agent.call('navigate', { url: `${url}/wp-admin/users.php` });
    agent.expect('an administrator sees the accounts', /ada@club\.example/);
    await agent.call('navigate', { url: url + POSTS });
    await agent.type('searchbox "Search Posts:"', 'prices', { press_enter: true });
    agent.expect('the search finds one post', /Old prices/.test(agent.reply) && !/Opening hours/.test(agent.reply));
    // This form carries an anti-forgery token, and only reads.
    await agent.call('navigate', { url: `${url}/wp-admin/edit-comments.php` });
    await agent.type(/^searchbox/, 'moderating', { press_enter: true });
    agent.expect('comments can be searched', /Search results for: moderating[^]*A WordPress Commenter/);
  },

  changes: [
    {
      name: 'the Trash link',
      page: POSTS,
      make: agent => agent.click(/^link "Move “Old prices” to the Trash"/),
      sends: /GET \/wp-admin\/post\.php/,
      shows: /action=trash/,
    },
    {
      name: 'the Trash, in bulk',
      page: POSTS,
      make: agent =>
        agent.act(
          { action: 'check', element: /^checkbox "Select All"/ },
          { action: 'select', element: /^combobox "Select bulk action"/, value: 'Move to Trash' },
          { action: 'click', element: /^button "Apply"/ },
        ),
      sends: /GET \/wp-admin\/edit\.php/,
    },
    {
      name: 'editing in bulk',
      page: POSTS,
      make: agent =>
        agent.act(
          { action: 'check', element: /^checkbox "Select All"/ },
          { action: 'select', element: /^combobox "Select bulk action"/, value: 'Edit' },
          { action: 'click', element: /^button "Apply"/ },
          { action: 'check', element: 'checkbox "Events"' },
          { action: 'click', element: 'button "Update"' },
        ),
      sends: /GET \/wp-admin\/edit\.php/,
    },
    {
      name: 'Quick Edit',
      page: POSTS,
      make: agent =>
        agent.act(
          { action: 'click', element: 'Quick Edit', within: 'Old prices' },
          { action: 'fill', element: 'textbox "Title"', value: 'Winter prices' },
          { action: 'click', element: 'button "Update"' },
        ),
      sends: AJAX,
      shows: /^post_title: Winter prices$/m,
    },
    {
      name: 'a new category, by a script',
      page: '/wp-admin/edit-tags.php?taxonomy=category',
      make: async agent => {
        await agent.type(/^textbox "Name"/, 'Tea & cake');
        await agent.click('button "Add New Category"');
      },
      sends: AJAX,
      shows: /^tag-name: Tea & cake$/m,
      arrives: [
        /^added wp_terms \{"term_id":"5","name":"Tea &amp; cake",/,
        /^added wp_term_taxonomy \{"term_taxonomy_id":"5","term_id":"5","taxonomy":"category",/,
        // The cache of the categories' tree is made again.
        /^removed wp_options .*"option_name":"category_children","option_value":"a:0:\{\}"/,
        /^added wp_options .*"option_name":"category_children","option_value":"a:0:\{\}"/,
      ],
    },
    {
      name: 'a comment, marked as spam',
      page: '/wp-admin/edit-comments.php',
      make: agent => agent.click(/"Mark this comment as spam"/),
      sends: AJAX,
    },
    {
      name: 'a new post, in the block editor',
      page: '/wp-admin/post-new.php',
      make: async agent => {
        await closeWelcome(agent);
        await agent.type('Add title', 'Tasting on Friday');
        await agent.click('button "Publish"');
        await agent.click(/^button "Publish" focused/);
      },
      sends: REST,
    },
    {
      name: 'an edit, in the block editor',
      page: '/wp-admin/post.php?post=1&action=edit',
      make: async agent => {
        await closeWelcome(agent);
        await agent.type('Add title', 'Hello, club');
        await agent.click('button "Update"');
      },
      sends: REST,
      shows: /"title": ?"Hello, club"/,
    },
    {
      name: 'an upload',
      page: '/wp-admin/media-new.php',
      make: agent => uploadNote(agent, 'Select Files'),
      sends: /POST \/wp-admin\/async-upload\.php/,
    },
    {
      name: 'a new account, with a password',
      page: '/wp-admin/user-new.php',
      make: agent =>
        agent.act(
          { action: 'fill', element: /^textbox "Username/, value: 'ben' },
          { action: 'fill', element: /^textbox "Email/, value: 'ben@club.example' },
          { action: 'click', element: /^button "Hide password"/ },
          { action: 'fill', element: /^textbox "Password/, value: `${PASSWORD} in a long queue` },
          { action: 'click', element: 'button "Add New User"' },
        ),
      sends: /POST \/wp-admin\/user-new\.php/,
      shows: /^user_login: ben$/m,
    },
    {
      name: 'a setting, by a form',
      page: '/wp-admin/options-general.php',
      make: agent => agent.type('Site Title', 'Coffee club', { press_enter: true }),
      sends: /POST \/wp-admin\/options\.php/,
    },
  ],
};
