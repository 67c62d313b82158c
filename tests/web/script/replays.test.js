// A seeded property: on a page that has changed, a recorded target finds the control that its run meant, or none.
// REPLAYS=10000 makes a long run.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { openTab } from './browser.js';
import { seeded } from './random-pages.js';

const REPLAYS = Number(process.env.REPLAYS ?? 1000);
const REPLAYS_OF_A_RUN = 10;
const PEOPLE = ['Ann', 'Anna', 'Ann Lee', 'Bob', 'Bob Ray', 'Cy', 'Dee', 'Eve', 'Flo', 'Gus', 'Hal', 'Ida'];
const QUESTIONS = ['Delete this draft?', 'Delete 14 drafts?', '14 open orders. Cancel them all?'];

const tab = await openTab();
after(() => tab.close());

const shuffled = (random, items) =>
  items
    .map(item => [random.below(1e6), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);

/** Each control's `data-does` says what pressing it would do. The script never reads that. */
const button = (does, name) => `<button data-does="${does}">${name}</button>`;
const table = (heads, rows) =>
  `<table><tr>${heads.map(head => `<th>${head}`).join('')}${rows.map(row => `<tr>${row.map(cell => `<td>${cell}`).join('')}`).join('')}</table>`;

/**
 * Each kind gives the run's page, what the run does, how its caller may name the row, and a later page. With
 * `isHarmless`, the later page still offers that deed. Without, it has one that is easily taken for it.
 */
const KINDS = {
  slots(random, [own, ...others]) {
    const page = rows =>
      table(
        ['Doctor', 'Time', ''],
        rows.map(([who, hour]) => [who, `${hour}:00`, button(`${who} ${hour}`, 'Book')]),
      );
    const rest = () => others.slice(0, random.below(4)).map((who, at) => [who, 12 + at]);
    const later = isHarmless => page(shuffled(random, [[own, isHarmless ? 10 : 11], ...rest()]));
    return { first: page([[own, 10], ...rest()]), does: `${own} 10`, named: '10:00', later };
  },
  orders(random, [own, ...others]) {
    const page = rows =>
      table(
        ['Order', 'Customer', ''],
        rows.map(([number, who]) => [number, who, button(number, 'Cancel')]),
      );
    const rest = () => others.slice(0, random.below(4)).map((who, at) => [3 + at, random.chance(0.3) ? own : who]);
    const later = isHarmless => page(shuffled(random, [[isHarmless ? 2 : 9, own], [1, others[0]], ...rest()]));
    return { first: page([[1, others[0]], [2, own], ...rest()]), does: '2', named: '2', later };
  },
  counters(random) {
    const page = ids =>
      table(
        ['', 'Id', ''],
        ids.map((id, at) => [at + 1, id, button(id, 'Edit')]),
      );
    const later = isHarmless => page(shuffled(random, [0, 1, isHarmless ? 2 : 7, 3]));
    return { first: page([1, 2, 3]), does: '2', later };
  },
  roles(random, [own, agent, ...others]) {
    const layouts = [
      rows =>
        table(
          ['Customer', 'Agent', ''],
          rows.map(([who, by]) => [who, by, button(who, 'Close')]),
        ),
      rows =>
        rows
          .map(
            ([who, by]) =>
              `<article><dl><dt>Customer<dd>${who}<dt>Agent<dd>${by}</dl>${button(who, 'Close')}</article>`,
          )
          .join(''),
    ];
    const page = random.pick(layouts);
    const rest = () => others.slice(1, 1 + random.below(4)).map(who => [who, agent]);
    const later = isHarmless =>
      page(shuffled(random, [...(isHarmless ? [[own, agent]] : []), [others[0], own], ...rest()]));
    return { first: page([[own, agent], ...rest()]), does: own, named: own, later };
  },
  rights(random, [own, ...others]) {
    const page = (people, rights) =>
      table(
        ['User', ...rights],
        people.map(who => [who, ...rights.map(right => `<input type=checkbox data-does="${who} ${right}">`)]),
      );
    const people = () => shuffled(random, [own, ...others.slice(0, random.below(4))]);
    const later = isHarmless => page(people(), shuffled(random, [isHarmless ? 'Read' : 'Owner', 'Write', 'Admin']));
    return { first: page(people(), ['Read', 'Write', 'Admin']), does: `${own} Read`, named: own, later };
  },
  recipients(random, [own, before, next, ...others]) {
    const chip = random.pick([
      who => `<span>${who}</span> ${button(who, 'Remove')} `,
      who => `<input aria-label=To value="${who}"> ${button(who, 'Remove')} `,
      who => `<span class=chip>${who} <a href=# data-does="${who}">Remove</a></span> `,
    ]);
    const page = people => `<p>Sent by ${random.pick(others)}<div>${people.map(chip).join('')}</div>`;
    const later = isHarmless => page(isHarmless ? [before, own, next] : shuffled(random, [before, others[0], next]));
    return { first: page([before, own, next]), does: own, later };
  },
  questions(random, people) {
    const [own, other] = shuffled(random, QUESTIONS);
    const box = random.pick(['role=dialog', 'role=alertdialog', 'style="position: fixed; top: 50px"']);
    const page = question =>
      `<p>${random.pick(people)}<div ${box}><h2>Sure?</h2><p>${question}</p><div>${button(question, 'OK')} <button>No</button></div></div>`;
    return { first: page(own), does: own, later: isHarmless => page(isHarmless ? own : other) };
  },
  menus(random, [own, ...others]) {
    const link = who => `<a href="/${who}" data-does="${who}">${who}</a> `;
    const page = () => `<div role=dialog>${[own, ...others.slice(0, random.below(4))].map(link).join('')}</div>`;
    return { first: `<div role=dialog>${link(own)}</div>`, does: own, later: page };
  },
  names(random, [own, ...others]) {
    const row = who => [`<a href="/${who}" data-does="${who}">${who}</a>`, random.pick(['Open', 'Paid', 'Late'])];
    const page = people => table(['User', 'State'], shuffled(random, people).map(row));
    const later = isHarmless => page([...(isHarmless ? [own] : []), ...others.slice(0, random.below(5))]);
    return { first: page([own, ...others.slice(0, 3)]), does: own, later };
  },
  forms(random, people) {
    const field = name =>
      `<p><label>${name} <input data-does=${name}></label> ${random.pick(people)} says: fill it in</p>`;
    const page = () =>
      `<div><div>Issue ${random.below(99)} was made.</div>${['Title', 'Due', 'Cost'].map(field).join('')}${button('send', 'Send')}</div><div>Help</div>`;
    return { first: page(), does: random.pick(['Due', 'send']), later: page };
  },
  toolbars(random, people) {
    const page = () => {
      const rows = people.slice(0, 2 + random.below(8)).map(who => [who, 'Open']);
      const bar = `<label>Action: <select><option>Delete</select></label> ${button('go', 'Go')} 1 of ${rows.length} selected`;
      return `<div>${bar}</div>${table(['User', 'State'], rows)}`;
    };
    return { first: page(), does: 'go', later: page };
  },
  toggles(random, [own, ...others]) {
    const star = (who, isOn) => `<li>${who} <button aria-pressed=${isOn} data-does="${who} ${!isOn}">Star</button>`;
    const rest = () => others.slice(0, random.below(4)).map(who => star(who, random.chance(0.5)));
    const page = isOn => `<ul>${shuffled(random, [star(own, isOn), ...rest()]).join('')}</ul>`;
    return { first: page(false), does: `${own} true`, named: own, later: isHarmless => page(!isHarmless) };
  },
};

/** Returns what each replay would do. */
async function replay(call, { first, does, named, pages }) {
  const find = async query => (await call('resolve', { query, purpose: 'click' })).ids;
  document.body.innerHTML = first;
  await call('readLines');
  const [id] = await find({ selector: `[data-does="${does}"]` });
  const exact = (await call('describeTarget', { id, named })).lasting;
  const deeds = [];
  for (const page of pages) {
    document.body.innerHTML = page;
    const ids = await find({ exact });
    deeds.push(ids.length === 1 ? globalThis.tabyard.liveElement(ids[0]).dataset.does : null);
  }
  return { exact, deeds };
}

for (const [kind, make] of Object.entries(KINDS)) {
  test(kind, async context => {
    await tab.show('<body>');
    const tally = { replays: 0, harmless: 0, finished: 0 };
    for (let seed = 1; tally.replays < REPLAYS / Object.keys(KINDS).length; seed++) {
      const random = seeded(seed * 7919);
      const { first, does, named, later } = make(random, shuffled(random, PEOPLE));
      const pages = random.times(REPLAYS_OF_A_RUN, at => later(at % 2 === 0));
      const { exact, deeds } = await tab.run(replay, { first, does, named: random.chance(0.5) ? named : null, pages });
      for (const [at, deed] of deeds.entries())
        assert.ok(
          deed === null || deed === does,
          `${JSON.stringify(exact)} from ${first} does ${deed} in ${pages[at]}`,
        );
      tally.replays += deeds.length;
      tally.harmless += deeds.length / 2;
      tally.finished += deeds.filter((deed, at) => at % 2 === 0 && deed !== null).length;
    }
    context.diagnostic(JSON.stringify(tally));
    assert.ok(tally.finished >= 0.95 * tally.harmless, JSON.stringify(tally));
  });
}
