// Runs a script with a parking in the middle of each form, and goes on after it as a caller would.

/** @typedef {{ action: string, secret?: string, expect?: { writes?: string[], leaves?: boolean } }} Command */
/** @typedef {(commands: object[]) => Promise<{ url: string }>} Run Throws unless all commands succeed. */

const ENTERS = /^(fill|select|check|upload)$/;
const PUT_BACK = { action: 'put_back' };
const BRIEFLY = { optional: true, timeout_ms: 3000 };

/** @param {Command} command */
const endsForm = ({ action, expect }) => action === 'navigate' || Boolean(expect?.leaves || expect?.writes);

/**
 * The index of the command before which each form is half filled.
 * @param {Command[]} commands
 */
function middlesOfForms(commands) {
  /** @type {number[][]} */
  const forms = [[]];
  commands.forEach((command, at) => {
    if (endsForm(command)) forms.push([]);
    else if (ENTERS.test(command.action)) forms[forms.length - 1].push(at);
  });
  return forms.filter(form => form.length > 1).map(form => form[Math.floor(form.length / 2)]);
}

/**
 * @param {import('./agent.js').Agent} agent
 * @param {Command[]} commands
 * @param {Run} run
 * @param {object[]} reopening Commands that bring the form back, where loading its page does not.
 * @returns {Promise<number>} How often it parked.
 */
export async function runWithParkings(agent, commands, run, reopening) {
  const middles = middlesOfForms(commands);
  /** @type {Command[]} The presses that the page has had at its present address, such as the one that opened the form. */
  let presses = [];
  let address = '';
  for (const [at, command] of commands.entries()) {
    if (middles.includes(at)) {
      await agent.request(`/v1/sessions/${agent.sessionId}/park`, {});
      await agent.request(`/v1/sessions/${agent.sessionId}/snapshot`, { timeout_ms: 60_000 });
      const again = [...reopening, ...presses].map(press => ({ ...BRIEFLY, ...press, expect: undefined }));
      // Some fields come only after a press, which may itself need an earlier value.
      if (again.length > 0) await run([{ ...PUT_BACK, timeout_ms: 3000 }]).catch(() => {});
      if (reopening.length > 0)
        await run([...again.splice(0, reopening.length), { ...PUT_BACK, timeout_ms: 3000 }]).catch(() => {});
      await run([...again, { ...PUT_BACK, timeout_ms: 30_000 }]);
    }
    const settle = commands[at + 1]?.action === 'dialog' ? [] : [{ action: 'wait', ms: 0, timeout_ms: 15_000 }];
    const url = (await run([command, ...settle])).url.replace(/#$/, '');
    if (endsForm(command) || (url !== address && at > 0)) presses = [];
    else if (!ENTERS.test(command.action)) presses.push(command);
    address = url;
  }
  return middles.length;
}
