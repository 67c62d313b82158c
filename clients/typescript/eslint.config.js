// Patterns are relative to the repository's root, from which the lint script runs.

import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import { URL, fileURLToPath } from 'node:url';
import typescript from 'typescript-eslint';

const tsconfigRootDir = fileURLToPath(new URL('.', import.meta.url));

export default defineConfig(
  { ignores: ['**/dist/', 'clients/typescript/src/openapi.ts', 'examples/typescript/*.mjs'] },
  js.configs.recommended,
  {
    files: ['**/*.{ts,mts}'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { project: 'tsconfig.json', tsconfigRootDir } },
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/no-floating-promises': [
        'error',
        { allowForKnownSafeCalls: [{ from: 'package', package: 'node:test', name: 'test' }] },
      ],
    },
  },
);
