// Patterns are relative to the repository's root, from which the lint script runs.

import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['**/node_modules/', 'target/', '**/.venv/', '**/*.min.js', 'src/page/script/bundles/'] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error' },
  },
  {
    // Renderers read the model, so that they cannot disagree about the page.
    files: ['src/page/script/render/*.js'],
    rules: {
      'no-restricted-globals': ['error', 'document', 'getComputedStyle'],
      'no-restricted-properties': ['error', { property: 'el' }],
      'no-restricted-imports': ['error', '../dom/tree.js', '../dom/geometry.js'],
    },
  },
  { ignores: ['src/**'], languageOptions: { globals: globals.node } },
];
