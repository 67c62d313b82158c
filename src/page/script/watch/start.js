// Starts watching for what happens in a document and leaves no trace in its next snapshot.
import { watchChanges } from './changes.js';
import { onHook, renewListeners } from './channel.js';
import { watchCopying } from './copy.js';
import { watchFiles } from './files.js';
import { watchNotices } from './notices.js';
import { watchPrinting } from './print.js';
import { watchValidation } from './validation.js';

export function startWatching() {
  onHook('documentOpened', renewListeners);
  watchChanges();
  watchNotices();
  watchValidation();
  watchCopying();
  watchFiles();
  watchPrinting();
}
