import { python } from '@codemirror/lang-python';
import { EditorView, basicSetup } from 'codemirror';
import { SAMPLE, offerSave } from './code-sample.js';

const view = new EditorView({
  doc: SAMPLE,
  extensions: [basicSetup, python()],
  parent: document.querySelector('#editor'),
});
offerSave(() => view.state.doc.toString());
