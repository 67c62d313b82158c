// The entry of the hook: the only code that runs in the page's own world, before the page's scripts. It reports to
// dom/bridge.js what an isolated world cannot see.
import { isFirstHook } from './channel.js';
import { reportFindings } from './findings.js';
import { trackWork } from './sources.js';
import { answerQuestions } from './work.js';

if (isFirstHook) {
  reportFindings();
  trackWork();
  answerQuestions();
}
