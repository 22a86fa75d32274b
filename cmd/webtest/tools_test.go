//go:build web

package webtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The outside tools, each with an exact version.
const (
	schemathesis  = "schemathesis==4.32.5"
	axeCore       = "axe-core@4.14.1"
	typescriptSDK = "@modelcontextprotocol/sdk@1.32.3"
)

// installed gives a tool's folder in the cache. The command that installs it is given the folder and the tool.
func installed(t *testing.T, tool string, command ...string) string {
	t.Helper()
	folder, err := filepath.Abs(filepath.Join(*cacheFlag, strings.ReplaceAll(tool, "/", "+")))
	check(t, err)
	done := filepath.Join(folder, "installed")
	if _, err := os.Stat(done); err != nil {
		if out, err := exec.Command(command[0], append(command[1:], folder, tool)...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		check(t, os.WriteFile(done, nil, 0o644))
	}
	return folder
}

func fromNPM(t *testing.T, tool string) string {
	t.Helper()
	return installed(t, tool, "npm", "install", "--no-package-lock", "--no-audit", "--no-fund", "--prefix")
}
