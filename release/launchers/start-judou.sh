#!/bin/sh
# Opens judou in a web browser.
cd "$(dirname "$0")" && exec ./judou serve --open
