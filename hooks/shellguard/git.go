package shellguard

import (
	"context"
	"slices"
	"strings"

	"mesh/engine/git"
)

func (sh shell) git(args []string) (stdout string) {
	command := afterOptions(args, "-C -c --git-dir --work-tree --namespace")
	if dir := optionValue(args[:len(args)-len(command)], "-C"); dir != "" {
		sh.set("PWD", sh.absolute(dir))
	}
	if len(command) == 0 {
		return unknown
	}
	a := parseArgs(command[1:], "-o", "--push-option", "--repo")
	switch command[0] {
	case "rev-parse":
		if root := sh.root(); root != "" && a.has("", "show-toplevel") {
			return root
		}
	case "checkout", "switch":
		if len(a.operands) > 0 && !slices.Contains(command, "--") {
			sh.branch = a.operands[0]
		}
	case "push":
		sh.push(a)
	}
	return unknown
}

func (sh shell) root() string {
	if dir := sh.absolute("."); dir != "" {
		return git.NearestRoot(dir)
	}
	return ""
}

// push denies forcing or deleting the main branch on a remote.
func (sh shell) push(a arguments) {
	if a.has("n", "dry-run") {
		return
	}
	forced := a.has("f", "force", "force-with-lease")
	if a.has("", "mirror") || forced && a.has("", "all", "branches") {
		sh.deny("it would force every branch on the remote")
		return
	}

	refspecs := a.operands[min(1, len(a.operands)):] // past the remote
	if len(refspecs) == 0 && !a.has("", "tags") {
		refspecs = []string{"HEAD"}
	}
	for _, refspec := range refspecs {
		deletes := a.has("d", "delete") || strings.HasPrefix(refspec, ":")
		rewrites := forced || strings.HasPrefix(refspec, "+")
		if !deletes && !rewrites {
			continue
		}
		branch := sh.destination(refspec)
		if !oneOf(branch, "main master") {
			continue
		}
		if deletes {
			sh.deny("it would delete " + branch + " on the remote")
		} else {
			sh.deny("it would rewrite the history of " + branch + " on the remote")
		}
	}
}

// destination is the remote branch that a refspec names.
func (sh shell) destination(refspec string) string {
	ref := strings.TrimPrefix(refspec, "+")
	if _, after, found := strings.Cut(ref, ":"); found {
		ref = after
	}
	branch := strings.TrimPrefix(ref, "refs/heads/")
	if oneOf(branch, "HEAD @") {
		return sh.currentBranch()
	}
	return branch
}

// currentBranch is the one that the command has switched to, or else the one that is checked out.
func (sh shell) currentBranch() string {
	root := sh.root()
	if sh.branch != "" || root == "" {
		return sh.branch
	}
	repo, err := git.Discover(context.Background(), root)
	if err != nil {
		return ""
	}
	return repo.Branch(context.Background())
}
