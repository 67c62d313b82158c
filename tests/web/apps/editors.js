import { Editor } from '@tiptap/core';
import StarterKit from '@tiptap/starter-kit';
import Quill from 'quill';
import 'quill/dist/quill.snow.css';
import Sortable from 'sortablejs';
import { say } from './say.js';

const list = (id, items) =>
  `<ul id="${id}">${items.map(item => `<li id="${item}" style="padding: 12px">${item}`).join('')}</ul>`;
document.querySelector('main').innerHTML =
  `<div id="quill"><p>Old <b>news</b></p><p>Older</p></div><div id="tiptap"></div>
  ${list('native', ['wash', 'dry', 'fold'])}${list('pointer', ['mix', 'bake', 'eat'])}`;

const quill = new Quill('#quill', { theme: 'snow' });
quill.root.ariaLabel = 'Article';
quill.on('text-change', () => say(quill.root.innerHTML));

new Editor({
  element: document.querySelector('#tiptap'),
  extensions: [StarterKit],
  content: '<p>First <em>draft</em></p><p>Notes</p>',
  editorProps: { attributes: { 'aria-label': 'Memo' } },
  onUpdate: ({ editor }) => say(editor.getHTML()),
});

for (const id of ['native', 'pointer']) {
  const onEnd = ({ to }) => say([...to.children].map(item => item.id));
  Sortable.create(document.getElementById(id), { animation: 150, forceFallback: id === 'pointer', onEnd });
}
