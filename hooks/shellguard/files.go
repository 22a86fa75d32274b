package shellguard

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mesh/engine/git"
)

const systemFolders = `/bin /boot /dev /etc /home /lib /lib32 /lib64 /opt /proc /root /sbin /srv /sys /usr /var
	/usr/bin /usr/lib /usr/sbin /usr/share /var/lib /Applications /Library /System /Users`

// protectedFolder is a folder that nothing brings back.
type protectedFolder struct{ path, name string }

func (a *analysis) protectedFolders() []protectedFolder {
	folders := []protectedFolder{{"/", "the whole file system"}}
	add := func(dir, name string) {
		if dir == "" {
			return
		}
		folders = append(folders, protectedFolder{path.Clean(filepath.ToSlash(dir)), name})
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			folders = append(folders, protectedFolder{filepath.ToSlash(resolved), name})
		}
	}

	add(a.home, "the home folder")
	for folder := range strings.FieldsSeq(systemFolders) {
		folders = append(folders, protectedFolder{folder, "the system folder " + folder})
	}
	if root := git.NearestRoot(a.dir); root != "" {
		add(root, "the whole work tree")
		add(filepath.Join(root, ".git"), "the repository's history")
		add(filepath.Join(root, ".git", "objects"), "the repository's history")
	}
	return folders
}

// checkRecursive denies an action on everything under some paths or globs, if that takes in a protected folder.
func (sh shell) checkRecursive(action string, targets []string) {
	folders := sh.protectedFolders()
	for _, target := range targets {
		target = sh.absolute(target)
		if target == "" {
			continue
		}
		for _, folder := range folders {
			allInside := path.Dir(target) == folder.path && oneOf(path.Base(target), "* ** .*")
			if allInside || covers(target, folder.path) {
				sh.deny("it would " + action + " " + folder.name)
			}
		}
	}
}

// covers reports whether a glob names a folder, or one above it.
func covers(glob, folder string) bool {
	patterns := strings.Split(strings.TrimSuffix(glob, "/"), "/")
	names := strings.Split(folder, "/")
	return len(patterns) <= len(names) && slices.EqualFunc(patterns, names[:len(patterns)], matchesName)
}

// matchesName matches one part of a path as a shell does: a wildcard does not match a leading dot.
func matchesName(pattern, name string) bool {
	if pattern == name {
		return true
	}
	if strings.HasPrefix(name, ".") && !strings.HasPrefix(pattern, ".") {
		return false
	}
	matched, _ := path.Match(strings.ReplaceAll(pattern, "[!", "[^"), name) // a bad pattern is a plain name
	return matched
}

func (sh shell) checkFiles(name string, args []string) {
	a := parseArgs(args)
	switch {
	case name == "rm" && a.has("rR", "recursive"):
		sh.checkRecursive("delete", a.operands)
	case name == "chmod" && a.has("R", "recursive"):
		sh.checkRecursive("change the permissions of", a.operands)
	case oneOf(name, "chown chgrp") && a.has("R", "recursive") && len(a.operands) > 0:
		sh.checkRecursive("change the owner of", a.operands[1:])
	}
}
