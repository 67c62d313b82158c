// Each scene is one recording: named steps, taken in order in a new browser.

const go = url => send => send('Page.navigate', { url });
const run = expression => send => send('Runtime.evaluate', { expression, userGesture: true });
const reload = send => send('Page.reload');
const back = async send => {
  const { currentIndex, entries } = await send('Page.getNavigationHistory');
  await send('Page.navigateToHistoryEntry', { entryId: entries[currentIndex - 1].id });
};
const inPopup = step => send => step((method, params) => send(method, params, 1));
const addFrame = url => run(`document.body.append(Object.assign(document.createElement('iframe'), { src: '${url}' }))`);
const follow = (url, rel = '') =>
  run(`Object.assign(document.createElement('a'), { href: '${url}', rel: '${rel}' }).click()`);

export const scenes = ({ local, foreign }) => ({
  loads: {
    redirect: go(`${local}/redirect?to=/page`),
    'no content': go(`${local}/empty`),
    download: go(`${local}/download`),
    'not found': go(`${local}/missing`),
    failure: go(`${local}/broken`),
    'script redirect': go(`${local}/hop`),
    'page then download': go(`${local}/then-download`),
    assets: go(`${local}/assets#part`),
  },
  moves: {
    form: go(`${local}/form`),
    'push state': run('history.pushState(0, "", "/form/2")'),
    post: run('document.forms[0].submit()'),
    'push state after post': run('history.pushState(0, "", "/receipt")'),
    'push state while loading': run(
      'location = "/hang"; setTimeout(() => history.replaceState(0, "", "/waiting"), 200)',
    ),
    stop: send => send('Page.stopLoading'),
  },
  frames: {
    'same site': go(`${local}/framed`),
    'to another site': run(`frames[0].location = '${foreign}/inner'`),
    'back again': run(`frames[0].location = '${local}/inner'`),
    'nested across sites': addFrame(`${foreign}/framed`),
    removed: run('document.querySelectorAll("iframe")[1].remove()'),
    'next page': go(`${local}/page`),
  },
  'local-page': {
    open: go(`${local}/fetches`),
    link: follow(`${local}/linked`),
    'link without referrer': follow(`${local}/unreferred`, 'noreferrer'),
    reload,
    back,
    'push state': run('history.pushState(0, "", "/pushed")'),
    'foreign frame': addFrame(`${foreign}/fetches`),
    'own fetch': run('fetch("/own")'),
    'exposed link without referrer': follow(`${local}/doubtful`, 'noreferrer'),
    'by way of another site': follow(`${local}/redirect?to=${foreign}/redirect?to=${local}/returned`),
  },
  'foreign-page': {
    open: go(`${foreign}/page`),
    link: follow(`${local}/linked`),
    reload,
    'next page': follow(`${local}/next`),
    back,
    'open again': go(`${foreign}/page`),
    'link without referrer': follow(`${local}/unreferred`, 'noreferrer'),
    'reload without referrer': reload,
    'page after': follow(`${local}/after`),
    'back without referrer': back,
  },
  popup: {
    open: go(`${local}/page`),
    popup: run(`open('${foreign}/popup')`),
    'steer the opener': inPopup(
      run(`document.head.innerHTML = '<meta name=referrer content=no-referrer>'; opener.location = '${local}/steered'`),
    ),
  },
  workers: {
    local: go(`${local}/starts-worker`),
    foreign: go(`${foreign}/starts-worker`),
    page: go(`${local}/page`),
    register: run('navigator.serviceWorker.register("/relay.js")'),
    'relayed for a local page': follow(`${local}/wanted`),
    away: go(`${foreign}/page`),
    'relayed for a foreign page': follow(`${local}/unwanted`),
  },
  preloads: { local: go(`${local}/preloads`), foreign: go(`${foreign}/preloads`) },
  storage: {
    open: go(`${local}/page`),
    set: run('localStorage.theme = "light"; localStorage.user = "ann"; sessionStorage.step = "one"'),
    update: run('localStorage.theme = "dark"; sessionStorage.step = "two"'),
    remove: run('localStorage.removeItem("user")'),
    'clear session': run('sessionStorage.clear()'),
    'third-party frame': addFrame(`${foreign}/stores`),
    'first-party frame': addFrame(`${local}/stores`),
    leave: go(`${foreign}/page`),
    'clear site data': go(`${local}/clears`),
    'set again': run('localStorage.theme = "blue"'),
    'clear local': run('localStorage.clear()'),
  },
});
