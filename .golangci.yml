version: "2"
run:
  tests: true
linters:
  default: standard
  enable: [errorlint, misspell, nilerr, unconvert, unparam, wastedassign]
  exclusions:
    presets: [std-error-handling]
