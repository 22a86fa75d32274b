package main

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"mesh/cmd/internal/scratch"
)

type command = func(ts *testscript.TestScript, neg bool, args []string)

// TestScript runs testdata/script. Each script starts in $WORK, which is no repository, with Claude Code's and
// Codex's folders in an otherwise empty $HOME. `env MESH_MODELS=$MODELS` gives it the model.
func TestScript(t *testing.T) { runScripts(t, "script") }

func runScripts(t *testing.T, folder string) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", folder), Setup: setUp, RequireUniqueNames: true,
		Cmds: map[string]command{
			"mesh": program("mesh"), "git": program("git"), "repo": repo, "commit": commit, "refuses": refuses,
			"await": await, "let": let, "replace": replace, "repeat": repeat, "tree": tree, "stored": stored,
			"call": call, "hangup": hangUp, "lock": lock, "mirror": mirror, "be": be,
		},
	})
}

func setUp(env *testscript.Env) error {
	home := filepath.Join(env.WorkDir, "home")
	env.Vars = append(env.Vars, scratch.Environment(home, binary, "")...)
	env.Vars = append(env.Vars, raceOptions(), "MESH="+binary, "MODELS="+os.Getenv("MESH_MODELS"), "TZ=UTC")
	env.Values[agentsKey{}] = agents{}
	return cmp.Or(os.MkdirAll(filepath.Join(home, ".claude"), 0o700), os.MkdirAll(filepath.Join(home, ".codex"), 0o700))
}

func expect(ts *testscript.TestScript, neg bool, err error) {
	if neg && err == nil {
		ts.Fatalf("unexpected success")
	} else if !neg {
		ts.Check(err)
	}
}

func program(name string) command {
	return func(ts *testscript.TestScript, neg bool, args []string) { expect(ts, neg, ts.Exec(name, args...)) }
}

// repo DIR makes a repository without commits, and changes to it.
func repo(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("git", "init", "--quiet", "--initial-branch=main", args[0]))
	ts.Check(ts.Chdir(args[0]))
}

// be NAME changes to one of several people's clone and home.
func be(ts *testscript.TestScript, _ bool, args []string) {
	home := filepath.Join(ts.Getenv("WORK"), "home-"+args[0])
	ts.Check(cmp.Or(os.MkdirAll(filepath.Join(home, ".claude"), 0o700), ts.Chdir(filepath.Join(ts.Getenv("WORK"), args[0]))))
	ts.Setenv("HOME", home)
	ts.Setenv("GIT_AUTHOR_EMAIL", args[0]+"@example.com")
	ts.Setenv("GIT_COMMITTER_EMAIL", args[0]+"@example.com")
}

// commit FILE MESSAGE [FLAG...] adds a line to a file and commits it.
func commit(ts *testscript.TestScript, _ bool, args []string) {
	path := ts.MkAbs(args[0])
	before, _ := os.ReadFile(path) // it may be new
	ts.Check(cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, append(before, "a line\n"...), 0o644)))
	ts.Check(ts.Exec("git", "add", path))
	ts.Check(ts.Exec("git", append([]string{"commit", "--quiet", "--message"}, args[1:]...)...))
}

// refuses PATTERN ARG... wants mesh to exit with 1, and to print nothing but one line on stderr that matches.
func refuses(ts *testscript.TestScript, _ bool, args []string) {
	exit, failed := errors.AsType[*exec.ExitError](ts.Exec("mesh", args[1:]...))
	line := ts.ReadFile("stderr")
	if !failed || exit.ExitCode() != 1 || ts.ReadFile("stdout") != "" || strings.Count(line, "\n") != 1 || !regexp.MustCompile(args[0]).MatchString(line) {
		ts.Fatalf("want exit status 1 and one line that matches %q, got %v", args[0], exit)
	}
}

// await PATTERN PROGRAM ARG... runs a program until it succeeds with output that matches.
func await(ts *testscript.TestScript, _ bool, args []string) {
	pattern, env := regexp.MustCompile("(?m)"+args[0]), world(ts)
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(40 * time.Millisecond) {
		out, err := env.Run(args[1], args[2:]...)
		if err == nil && pattern.MatchString(out) {
			fmt.Fprint(ts.Stdout(), out)
			return
		}
		if time.Now().After(deadline) {
			ts.Fatalf("gave up waiting; the last try gave %v and:\n%s", err, out)
		}
	}
}

// let NAME PATTERN sets a variable to the pattern's first group in the last stdout.
func let(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile("(?m)" + args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("no match for %q in stdout", args[1])
	}
	ts.Setenv(args[0], match[1])
}

// replace FILE PATTERN TEXT edits a file in place.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	before := ts.ReadFile(args[0])
	after := regexp.MustCompile(args[1]).ReplaceAllLiteralString(before, args[2])
	if after == before {
		ts.Fatalf("no match for %q in %s", args[1], args[0])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(after), 0o644))
}

// repeat FILE COUNT TEXT writes a file.
func repeat(ts *testscript.TestScript, _ bool, args []string) {
	count, err := strconv.Atoi(args[1])
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Repeat(args[2], count)), 0o644))
}

// tree DIR... prints the name, mode and hash of everything in some folders.
func tree(ts *testscript.TestScript, _ bool, args []string) {
	for _, dir := range args {
		walk(ts, dir, func(path string, mode fs.FileMode, data []byte) {
			fmt.Fprintf(ts.Stdout(), "%s %s %.8x\n", path, mode, sha256.Sum256(data))
		})
	}
}

// [!] stored TEXT wants some file in Mesh's data folder to hold the text, in any letter case.
func stored(ts *testscript.TestScript, neg bool, args []string) {
	var holders []string
	walk(ts, filepath.Join(ts.Getenv("HOME"), ".mesh"), func(path string, _ fs.FileMode, data []byte) {
		if strings.Contains(strings.ToLower(string(data)), strings.ToLower(args[0])) {
			holders = append(holders, path)
		}
	})
	if neg == (len(holders) > 0) {
		ts.Fatalf("the files that hold %q are: %q", args[0], holders)
	}
}

func walk(ts *testscript.TestScript, dir string, visit func(path string, mode fs.FileMode, data []byte)) {
	ts.Check(filepath.Walk(ts.MkAbs(dir), func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		var data []byte
		if info.Mode().IsRegular() {
			data, err = os.ReadFile(path)
		}
		visit(path, info.Mode(), data)
		return err
	}))
}
