// A mail account for a webmail application: a private Dovecot that holds its inbox, and a sink for what it sends.

import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort, listens, run } from './processes.js';
import { unprivileged, unprivilegedFolder } from './unprivileged.js';

/** @typedef {import('./application.js').Site} Site */

/**
 * @param {{ folder: string, port: number, password: string, user: string, group: string }} account
 */
const dovecotSettings = ({ folder, port, password, user, group }) => `
base_dir = ${folder}/run
state_dir = ${folder}/state
log_path = ${folder}/log
protocols = imap
listen = 127.0.0.1
ssl = no
default_login_user = ${user}
default_internal_user = ${user}
default_internal_group = ${group}
first_valid_uid = 1
mail_location = maildir:${folder}/Maildir
passdb {
  driver = static
  args = password=${password}
}
userdb {
  driver = static
  args = uid=${user} gid=${group} home=${folder}
}
service anvil {
  chroot =
}
service imap-login {
  chroot =
  inet_listener imap {
    port = ${port}
  }
}
`;

/**
 * @param {Site} site
 * @param {string} password Any user gets in with it.
 * @param {{ from: string, subject: string, isRead: boolean }[]} inbox
 * @returns {Promise<{ imap: number, smtp: number }>} The ports.
 */
export async function serveMail({ data, serve }, password, inbox) {
  const folder = await unprivilegedFolder(join(data, 'dovecot'));
  const [user, group] = await Promise.all(
    ['-un', '-gn'].map(async flag => (await run('id', [flag], unprivileged)).trim()),
  );
  for (const part of ['', 'cur', 'new', 'tmp']) await unprivilegedFolder(join(folder, 'Maildir', part));
  for (const [index, { from, subject, isRead }] of inbox.entries()) {
    const message = `From: ${from}\nSubject: ${subject}\nDate: ${index + 1} Mar 2021 09:00 +0000\n\nAbout: ${subject}\n`;
    await writeFile(join(folder, `Maildir/cur/${index}.seed:2,${isRead ? 'S' : ''}`), message);
  }

  const imap = await freePort();
  const settings = join(folder, 'dovecot.conf');
  await writeFile(settings, dovecotSettings({ folder, port: imap, password, user, group }));
  await serve('/usr/sbin/dovecot', ['-F', '-c', settings], { ...unprivileged, ready: () => listens(imap) });

  const smtp = await freePort();
  const sink = new URL('smtp-sink.js', import.meta.url).pathname;
  await serve(process.execPath, [sink, String(smtp), join(data, 'sent.jsonl')], { ready: () => listens(smtp) });
  return { imap, smtp };
}

const DECODE = `
import email, email.policy, json, sys
def decoded(recipients, message):
    mail = email.message_from_bytes(message.encode(), policy=email.policy.default)
    return dict(recipients=recipients, subject=mail["subject"], text=mail.get_body(["plain"]).get_content())
print(json.dumps([decoded(**json.loads(line)) for line in open(sys.argv[1])]))
`;

/**
 * @param {Site} site
 * @returns {Promise<{ recipients: string[], subject: string, text: string }[]>}
 */
export const sentMail = async ({ data }) => JSON.parse(await run('python3', ['-c', DECODE, join(data, 'sent.jsonl')]));

/**
 * @param {Site} site
 * @returns {Promise<Record<string, string>>} Maildir's letters for the flags of each mail in the inbox, by its subject.
 */
export async function inboxFlags({ data }) {
  const folder = join(data, 'dovecot/Maildir/cur');
  const subjectOf = async (/** @type {string} */ file) =>
    /^Subject: (.*)/m.exec(await readFile(join(folder, file), 'utf8'))?.[1];
  return Object.fromEntries(
    await Promise.all((await readdir(folder)).map(async file => [await subjectOf(file), file.split(':2,')[1]])),
  );
}
