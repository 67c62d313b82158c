// The entry of the hook: the only code that runs in the page's own world, before the page's scripts. It reports to
// the isolated world what that cannot see, and stands in for the parts of a browser that need a person.

import { isFirstHook } from './channel.js';
import { replaceClipboard } from './clipboard.js';
import { reportFindings } from './findings.js';
import { watchFrameUsers } from './frame-users.js';
import { trackFrames } from './frames.js';
import { replacePrompts } from './prompts.js';
import { hideRests } from './rest.js';
import { replaceSavePicker } from './save-picker.js';
import { trackWork } from './sources.js';
import { keepTerminalsReadable } from './terminals.js';
import { reportWatched } from './watched.js';
import { answerQuestions, followInput } from './work.js';

if (isFirstHook) {
  reportFindings();
  reportWatched();
  replaceClipboard();
  replacePrompts();
  replaceSavePicker();
  keepTerminalsReadable();
  trackWork();
  followInput();
  trackFrames();
  watchFrameUsers();
  hideRests();
  answerQuestions();
}
