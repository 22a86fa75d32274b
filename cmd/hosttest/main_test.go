//go:build hosts

// Package hosttest drives real agent CLIs against a scripted model on loopback, and checks what
// they send it. Run it with `make test-hosts`. To add a host, give it a file and list it in hosts.
package hosttest

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var (
	meshFlag     = flag.String("mesh", "../../bin/mesh", "the binary to test")
	cacheFlag    = flag.String("cache", "", "the folder that npm packages are installed under")
	isolatedFlag = flag.Bool("isolated", false, "set by the tests, once they run in a network namespace")
)

func hosts() []host {
	return []host{claudeCode(), codexCodeMode(), geminiCLI(), codexPlainMode(), openCode(), copilot()}
}

func TestMain(m *testing.M) {
	flag.Parse()
	if *isolatedFlag {
		os.Exit(m.Run())
	}
	if err := installAll(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	if out, err := isolated("true").CombinedOutput(); err != nil {
		fmt.Printf("The hosts run without a network namespace: %v %s\n", err, out)
		os.Exit(m.Run())
	}
	fmt.Println("The hosts run in a network namespace with only loopback.")
	tests := isolated(slices.Insert(os.Args, 1, "-isolated")...)
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	if err := tests.Run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func isolated(command ...string) *exec.Cmd {
	return exec.Command("unshare", append([]string{"--map-root-user", "--net", "sh", "-c", `ip link set lo up && exec "$@"`, "sh"}, command...)...)
}

// npmPackage is a name with an exact version. Each has a folder of its own, so a new pin is a new install.
type npmPackage string

func (p npmPackage) folder() string {
	return filepath.Join(*cacheFlag, strings.ReplaceAll(string(p), "/", "+"))
}

func (p npmPackage) programs() string { return filepath.Join(p.folder(), "node_modules", ".bin") }

func (p npmPackage) install() error {
	done := filepath.Join(p.folder(), "installed")
	if _, err := os.Stat(done); err == nil {
		return nil
	}
	fmt.Println("Installing", p)
	npm := exec.Command("npm", "install", "--prefix", p.folder(), "--no-package-lock", "--no-audit", "--no-fund", string(p))
	npm.Env = append(os.Environ(), "CI=true", "LEFTHOOK=0") // or lefthook would install its hooks in this checkout
	// Cline's install script would move a file of the user's own Cline.
	npm.Env = append(npm.Env, "CLINE_HUB_DISCOVERY_PATH="+filepath.Join(p.folder(), "no-hub"))
	if out, err := npm.CombinedOutput(); err != nil {
		return fmt.Errorf("npm install %s: %w\n%s", p, err, out)
	}
	return os.WriteFile(done, nil, 0o644)
}

func installAll() error {
	if !filepath.IsAbs(*cacheFlag) || os.Getenv("MESH_MODELS") == "" {
		return errors.New("-cache and MESH_MODELS must name folders: run `make test-hosts`")
	}
	for _, h := range append(hosts(), cline(), continueCLI()) { // these two lack hooks that the others' tests need
		if err := h.npm.install(); err != nil {
			return err
		}
	}
	return errors.Join(typescriptSDK.install(), husky.install(), lefthook.install(), installPreCommit())
}
