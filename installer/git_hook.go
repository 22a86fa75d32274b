package installer

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mesh/installer/block"
	"mesh/installer/internal/disk"
	"mesh/installer/shell"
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

// hookBlock is what Mesh puts in a git hook.
func hookBlock(event, binary string) block.Block {
	b := silentHookBlock(event, binary)
	if event == "post-commit" {
		b.Version++
		b.Body += unlessRebasing + sayIfGone
	}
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
		Syntax:  block.Shell(),
		Version: 2,
		Remark:  "(to opt out: mesh reconcile --release " + gitHookAlias(event) + ")",
		Body:    binaryLine + shell.Quote(binary) + "\n" + call,
	}
}

// gitHookBinary is the mesh that a hook's block calls, or "".
func gitHookBinary(script []byte) string {
	_, rest, _ := strings.Cut(string(script), "\n"+binaryLine)
	line, _, _ := strings.Cut(rest, "\n")
	return shell.FirstWord(line)
}

func gitHookAlias(event string) string { return ".git/hooks/" + event }

// gitHooks are the pieces for the folder where git looks for hooks.
func (s Site) gitHooks(ctx context.Context, choose binaryChoice) ([]piece, error) {
	if s.Repo == nil {
		return nil, nil
	}
	dir, err := s.Repo.HooksDir(ctx)
	if err != nil {
		return nil, err
	}
	var pieces []piece
	for _, event := range gitEvents() {
		pieces = append(pieces, s.gitHook(dir, event, choose))
	}
	return pieces, nil
}

func (s Site) gitHook(dir, event string, choose binaryChoice) piece {
	script := filepath.Join(dir, event)
	foreign := s.foreignHook(script, event)
	p := piece{
		kind:       GitHook,
		base:       atUser,
		path:       script,
		alias:      gitHookAlias(event),
		purpose:    "the git hook that records commits",
		byHand:     foreign.advice(),
		executable: true,
		surelyOurs: true,
		binary:     gitHookBinary,
		undo:       removeBlock(hookBlock(event, ""), func(rest []byte) bool { return string(rest) == shebang }),
	}
	if rel, inside := within(s.Repo.CommonDir, script); inside {
		p.base = inGit
		p.path = rel
	}

	p.edit = func(file disk.File) ([]byte, error) {
		ours := s.wantedBlock(event, file.Data, choose)
		found := ours.Find(file.Data)
		callsMesh := found.State == block.Intact
		if !found.Marked && runnable(file.Info) {
			callsMesh = foreign.callsMesh(event) || foreign.runsLegacyHook(script, ours)
		}
		if callsMesh && runnable(file.Info) {
			return file.Data, nil
		}

		if foreign.tool != "" {
			return nil, refusal(foreign.tool + " generates it")
		}
		if err := s.checkEditable(script, file, ours); err != nil {
			return nil, err
		}
		if len(bytes.TrimSpace(file.Data)) == 0 {
			return ours.Put([]byte(shebang))
		}
		return putBlock(ours, file.Data)
	}
	return p
}

// wantedBlock is the block that a script should have. An intact one of the earlier form stays until the next install.
func (s Site) wantedBlock(event string, script []byte, choose binaryChoice) block.Block {
	binary := choose(gitHookBinary(script))
	earlier := silentHookBlock(event, binary)
	if !s.renewsHooks && earlier.Find(script).State == block.Intact {
		return earlier
	}
	return hookBlock(event, binary)
}

// checkEditable refuses a hook that must be left alone.
func (s Site) checkEditable(script string, file disk.File, ours block.Block) error {
	text := string(file.Data)
	_, inGitDir := within(disk.Resolve(s.Repo.CommonDir), file.Path)
	hasOtherCode := strings.TrimSpace(text) != "" && text != shebang+ours.String()+"\n"
	switch {
	case isLink(script):
		return refusal("it is a link to another script")
	case !inGitDir:
		return refusal("its folder is outside the git directory, so it may be tracked or shared")
	case !isShell(text):
		return refusal("it is not a plain shell script")
	case !runnable(file.Info) && hasOtherCode:
		return refusal("it is switched off (not executable), and Mesh will not switch it on")
	}
	return nil
}

func isShell(text string) bool {
	line, _, _ := strings.Cut(text, "\n")
	if strings.ContainsRune(text, 0) || strings.HasSuffix(line, "\r") || strings.HasPrefix(line, "\ufeff") {
		return false
	}
	interpreter, hasShebang := strings.CutPrefix(line, "#!")
	if !hasShebang {
		return true // git gives such a script to sh
	}
	for word := range strings.FieldsSeq(interpreter) {
		if program := path.Base(word); program != "env" && word[0] != '-' {
			return slices.Contains([]string{"sh", "bash", "dash", "ash", "ksh", "zsh"}, program)
		}
	}
	return false
}
