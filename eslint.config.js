import js from '@eslint/js';
import globals from 'globals';
import tsconfig from './tsconfig.json' with { type: 'json' };

// The scripts that have types are also those that are linted.
export default [
  { ignores: tsconfig.exclude },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser }, rules: { eqeqeq: ['error', 'always', { null: 'ignore' }], 'prefer-const': 'error' } },
];
