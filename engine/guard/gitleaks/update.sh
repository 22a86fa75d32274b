#!/bin/sh
# Copies the rule set of gitleaks (https://github.com/gitleaks/gitleaks) and its licence here, unchanged.
# To move to a new release, change the version, run this script, and run the guard's tests.
set -eu
module=github.com/zricethezav/gitleaks/v8@v8.30.1

here=$(cd "$(dirname "$0")" && pwd)
cd / # outside Mesh's module, so that go.sum stays as it is
go mod download "$module"
source=$(go env GOMODCACHE)/$module
install -m 644 "$source/config/gitleaks.toml" "$source/LICENSE" "$here"
