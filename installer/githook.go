package installer

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mesh/installer/block"
	"mesh/installer/internal/disk"
)

func gitEvents() []string { return []string{"post-commit", "post-merge", "post-rewrite"} }

const shebang = "#!/bin/sh\n"

// hookCall waits for a timer that Mesh's exit cuts short, so git goes on after five seconds at most.
// POSIX has no timeout command, and this leaves nothing running.
const hookCall = `(
  set +e
  [ -x "$mesh_bin" ] || mesh_bin=mesh
  sleep 5 & timer=$!
  { %s"$mesh_bin" hook git %s "$@"; kill -9 "$timer"; } &
  wait "$timer" && kill -9 "$!"
) </dev/null >/dev/null 2>&1 || :
`

// Git sends post-rewrite its commits on stdin, which the rest of the script must still find there.
const (
	saveInput    = "mesh_input=$(cat 2>/dev/null) || :\n"
	feedInput    = `printf '%s\n' "$mesh_input" | `
	restoreInput = "[ -z \"$mesh_input\" ] || exec <<MESH_INPUT\n$mesh_input\nMESH_INPUT\n"
	binaryLine   = "mesh_bin="
)

// A rebase runs post-commit for each commit that it replays, and Mesh has nothing to do until its end.
// Git sets GIT_DIR for a hook wherever that is not ".git".
const unlessRebasing = `[ -d "${GIT_DIR:-.git}/rebase-merge" ] || `

// sayIfGone is the one thing that a hook prints: without a mesh, nothing else could tell.
const sayIfGone = `[ -x "$mesh_bin" ] || command -v mesh >/dev/null || ` +
	`echo "mesh: $mesh_bin is gone; put mesh on PATH, or run 'mesh reconcile' with the one that you have" >&2 || :` + "\n"

func hookBlock(event, binary string) block.Block {
	if event != "post-commit" {
		return silentHookBlock(event, binary)
	}
	b := silentHookBlock(event, binary)
	b.Version++
	b.Body += unlessRebasing + sayIfGone
	return b
}

// silentHookBlock only calls Mesh. The first release wrote it for post-commit too.
func silentHookBlock(event, binary string) block.Block {
	call := fmt.Sprintf(hookCall, "", event)
	switch event {
	case "post-commit":
		call = unlessRebasing + call
	case "post-rewrite":
		call = saveInput + fmt.Sprintf(hookCall, feedInput, event) + restoreInput
	}
	return block.Block{
		Syntax: block.Shell(), Version: 2, Remark: "(to opt out: mesh reconcile --release " + gitHookAlias(event) + ")",
		Body: binaryLine + quote(binary) + "\n" + call,
	}
}

// gitHookBinary is the mesh that a hook's block calls, or "".
func gitHookBinary(script []byte) string {
	_, rest, _ := strings.Cut(string(script), "\n"+binaryLine)
	line, _, _ := strings.Cut(rest, "\n")
	return firstWord(line)
}

func gitHookAlias(event string) string { return ".git/hooks/" + event }

// gitHooks are the pieces for the folder where git looks for hooks.
func (s Site) gitHooks(ctx context.Context, choose binaryChoice) ([]piece, error) {
	if s.Repo == nil {
		return nil, nil
	}
	dir, err := s.Repo.HooksDir(ctx)
	var pieces []piece
	for _, event := range gitEvents() {
		pieces = append(pieces, s.gitHook(dir, event, choose))
	}
	return pieces, err
}

func (s Site) gitHook(dir, event string, choose binaryChoice) piece {
	script := filepath.Join(dir, event)
	p := piece{kind: GitHook, base: atUser, path: script, alias: gitHookAlias(event), purpose: "the git hook that records commits",
		executable: true, signed: true, undo: removeBlock(hookBlock(event, ""), func(rest []byte) bool { return string(rest) == shebang })}
	if rel, inside := within(s.Repo.CommonDir, script); inside {
		p.base, p.path = inGit, rel
	}
	foreign := s.foreignHook(script, event)
	p.byHand = foreign.advice()
	p.binary = gitHookBinary
	p.edit = func(file disk.File) ([]byte, error) {
		binary := choose(gitHookBinary(file.Data))
		ours := hookBlock(event, binary)
		earlier := silentHookBlock(event, binary)
		if !s.renewsHooks && earlier.Find(file.Data).State == block.Intact {
			ours = earlier
		}
		found := ours.Find(file.Data)
		if runnable(file.Info) && (found.State == block.Intact || !found.Marked && (foreign.callsMesh(event) || foreign.chained(script, ours))) {
			return file.Data, nil
		}
		if foreign.tool != "" {
			return nil, refusal(foreign.tool + " generates it")
		}
		if why := s.notOursToEdit(script, file, ours); why != "" {
			return nil, refusal(why)
		}
		if len(bytes.TrimSpace(file.Data)) == 0 {
			return ours.Put([]byte(shebang))
		}
		return putBlock(ours, file.Data)
	}
	return p
}

// notOursToEdit says why a hook must be left alone, or is "".
func (s Site) notOursToEdit(script string, file disk.File, ours block.Block) string {
	text := string(file.Data)
	_, linkErr := os.Readlink(script)
	_, private := within(disk.Resolve(s.Repo.CommonDir), file.Path)
	switch {
	case linkErr == nil:
		return "it is a link to another script"
	case !private:
		return "its folder is outside the git directory, so it may be tracked or shared"
	case !isShell(text):
		return "it is not a plain shell script"
	case !runnable(file.Info) && strings.TrimSpace(text) != "" && text != shebang+ours.String()+"\n":
		return "it is switched off (not executable), and Mesh will not switch it on"
	}
	return ""
}

func isShell(text string) bool {
	line, _, _ := strings.Cut(text, "\n")
	interpreter, named := strings.CutPrefix(line, "#!")
	if strings.ContainsRune(text, 0) || strings.HasSuffix(line, "\r") || strings.HasPrefix(line, "\ufeff") {
		return false
	}
	words := slices.DeleteFunc(strings.Fields(interpreter), func(word string) bool { return path.Base(word) == "env" || word[0] == '-' })
	// Git gives a script without a "#!" line to sh.
	return !named || len(words) > 0 && slices.Contains([]string{"sh", "bash", "dash", "ash", "ksh", "zsh"}, path.Base(words[0]))
}
