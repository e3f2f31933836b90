root: true
extends: eslint:recommended
env: {browser: true, es6: true}
parserOptions: {ecmaVersion: 2020, sourceType: module}
rules:
  eqeqeq: error
  indent: [error, 2]
  max-len: [error, 120]
  no-var: error
  prefer-const: error
  quotes: [error, double]
  semi: error
  # It takes every assignment after an await for a race.
  require-atomic-updates: "off"
  # Names and notes are other people's text, and must never be parsed as markup.
  no-restricted-properties: [error, {property: innerHTML}, {property: outerHTML}, {property: insertAdjacentHTML}]
