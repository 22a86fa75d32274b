package installer

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mesh/engine/config"
	"mesh/installer/host"
	"mesh/installer/internal/disk"
	"mesh/installer/splice"
)

// pythonFiles is where the Python Mesh (mesh-context-layer, up to 0.8.3) installs itself for one host.
type pythonFiles struct{ servers, skills, rules, hooks []string }

func pythonFilesOf(h host.Host) pythonFiles {
	switch h.ID {
	case "claude-code":
		return pythonFiles{
			servers: []string{".mcp.json", ".claude/mcp.json", "~/.claude.json", "~/.claude/mcp.json"},
			skills:  []string{".claude/skills", "~/.claude/skills"},
			rules:   []string{"CLAUDE.md", "~/.claude/CLAUDE.md"},
			hooks:   []string{".claude/settings.json", "~/.claude/settings.json"},
		}
	case "claude-desktop":
		return pythonFiles{servers: []string{h.Server.User}}
	case "codex":
		return pythonFiles{
			servers: []string{".codex/mcp.json", "~/.codex/mcp.json"},
			skills:  []string{".codex/skills", "~/.codex/skills", "~/.agents/skills"},
			rules:   []string{"AGENTS.md", "~/.codex/AGENTS.md"},
		}
	case "gemini-cli":
		return pythonFiles{
			servers: []string{".gemini/mcp.json", "~/.gemini/mcp.json"},
			skills:  []string{".gemini/skills", "~/.gemini/skills", "~/.agents/skills"},
			rules:   []string{"GEMINI.md", "~/.gemini/GEMINI.md"},
		}
	case "opencode":
		return pythonFiles{
			servers: []string{"opencode.json", "~/.config/opencode/mcp.json"},
			skills:  []string{".opencode/skills", "~/.config/opencode/skills", "~/.agents/skills"},
			rules:   []string{"AGENTS.md", "~/.config/opencode/AGENTS.md"},
		}
	case "cursor":
		return pythonFiles{
			servers: []string{".cursor/mcp.json", "~/.cursor/mcp.json"},
			skills:  []string{".cursor/skills", "~/.cursor/skills"},
			rules:   []string{".cursorrules", "~/.cursor/rules/mesh.mdc"},
		}
	case "windsurf":
		return pythonFiles{
			servers: []string{".windsurf/mcp_config.json", "~/.codeium/windsurf/mcp_config.json"},
			skills:  []string{".windsurf/skills", "~/.codeium/windsurf/skills"},
			rules:   []string{".windsurfrules", "~/.codeium/windsurf/rules/mesh.md"},
		}
	case "antigravity":
		return pythonFiles{
			servers: []string{".agents/mcp_config.json", "~/.gemini/antigravity-ide/mcp_config.json"},
			skills:  []string{".agents/skills", "~/.gemini/config/skills"},
			rules:   []string{"GEMINI.md", "~/.gemini/config/rules/mesh.md"},
			hooks:   []string{".agents/hooks.json", "~/.gemini/config/hooks.json"},
		}
	}
	return pythonFiles{}
}

// findPython finds what the Python Mesh installed in the scope, and the user's hooks, which would double the brief in any scope.
func (p *Plan) findPython(site Site, hosts []host.Host, options Options) (found []piece) {
	for _, h := range hosts {
		for _, old := range site.pythonPieces(h) {
			c, err := site.examine(old)
			if err != nil || !c.needed() {
				continue
			}
			doublesBrief := old.kind == SessionHook && old.base == atUser && !options.NoHooks
			if options.Scope.holds(old.alias) || doublesBrief {
				found = append(found, old)
				p.notef("this replaces the Python Mesh's install, and leaves its package and its data as they are")
			} else if old.base == atUser {
				p.notef("the Python Mesh is also installed for your user; `mesh install` replaces it")
			}
		}
	}
	return found
}

// pythonPieces remove what the Python Mesh installed for a host, in both scopes.
func (s Site) pythonPieces(h host.Host) (pieces []piece) {
	files := pythonFilesOf(h)
	for _, file := range files.servers {
		pieces = append(pieces, s.pythonPiece(h, MCP, file, "MCP entry", removePythonServer(h, file)))
	}
	for _, file := range files.rules {
		pieces = append(pieces, s.pythonPiece(h, Rules, file, "rules block", withoutPythonBlock))
	}
	for _, file := range files.hooks {
		pieces = append(pieces, s.pythonPiece(h, SessionHook, file, "hook", undoConfig(file, dropPythonHooks)))
	}

	removeAll := func(_, _ []byte) ([]byte, error) { return nil, nil }
	for _, folder := range files.skills {
		folder += "/mesh-context-layer"
		dir := s.locate(s.hostPiece(host.Host{}, Skill, folder, ""))
		for _, name := range pythonSkillFiles(dir) {
			p := s.pythonPiece(h, Skill, folder+"/"+name, "skill", removeAll)
			p.folder = dir
			pieces = append(pieces, p)
		}
	}
	return pieces
}

// pythonPiece removes one thing of the Python Mesh's, in an install and in an uninstall alike.
func (s Site) pythonPiece(h host.Host, kind Kind, file, purpose string, remove undoFunc) piece {
	p := s.hostPiece(host.Host{ID: h.ID}, kind, file, "") // the Python Mesh follows none of the host's own variables
	p.purpose = "the Python Mesh's " + purpose
	p.python = true
	p.surelyOurs = true
	p.deleteIfEmpty = true
	p.edit = func(file disk.File) ([]byte, error) { return remove(file.Data, nil) }
	p.undo = remove
	return p
}

// removePythonServer also removes any entry for Mesh in a place where this Mesh does not put one.
func removePythonServer(h host.Host, file string) undoFunc {
	entry := host.Entry{Key: "mcpServers.mesh"}
	isOurPlace := h.Server.Key == entry.Key && (file == h.Server.User || file == h.Server.Project)
	return undoConfig(file, func(doc, was *splice.Doc) error {
		t := tableIn(doc, entry)
		if t.isPython() || !isOurPlace && t.startsMesh() {
			return drop(doc, was, t.key)
		}
		return nil
	})
}

func dropPythonHooks(doc, was *splice.Doc) error {
	if err := drop(doc, was, []string{"mesh-context-brief"}); err != nil {
		return err
	}
	return dropHooks(doc, was, []string{"hooks", "SessionStart"}, isPythonHook)
}

// pythonSkillFiles lists the files of its skill. The stamp that proves the folder to be its
// installer's comes last, so that a removal which was broken off can resume.
func pythonSkillFiles(dir string) []string {
	const stamp = ".mesh-skill-version"
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() {
		return nil
	}
	if _, err := os.Stat(filepath.Join(dir, stamp)); err != nil {
		return nil
	}
	references, _ := fs.Glob(os.DirFS(dir), "references/*.md") // the pattern is valid
	// That installer makes no links, and what one leads to is someone else's.
	return slices.DeleteFunc(append(references, "SKILL.md", "rules_block.md", stamp), func(name string) bool {
		return disk.Resolve(filepath.Join(dir, name)) != filepath.Join(disk.Resolve(dir), name)
	})
}

// withoutPythonBlock removes its rules block, which has the markers of this one, with a release's number for a version.
func withoutPythonBlock(data, _ []byte) ([]byte, error) {
	if !strings.Contains(string(data), "<!-- mesh:begin v=0.") {
		return data, nil
	}
	return removeBlock(rulesBlock(), isOnlySpace)(data, nil)
}

func isPythonHook(command string) bool {
	return strings.HasPrefix(command, `"`) && strings.Contains(command, "mesh") && strings.Contains(command, " brief --no-private")
}

// isPython knows the entry by its module, by the data folder that it gives a project, or by pip's launcher.
func (t table) isPython() bool {
	command := t.command()
	home, _ := t.get("env.MESH_HOME").(string)
	if slices.Contains(command, "mesh.mcp_server") || strings.HasSuffix(home, ".mesh-home") {
		return true
	}
	return t.startsMesh() && isPipLauncher(command[0])
}

func isPipLauncher(program string) bool {
	const maxLauncher = 4096
	if !filepath.IsAbs(program) {
		return false
	}
	info, err := os.Stat(program)
	if err != nil || info.Size() > maxLauncher {
		return false
	}
	launcher, err := config.ReadFile(program)
	return err == nil && strings.Contains(string(launcher), "from mesh.")
}

// replacePython makes the entry start this Mesh. It keeps the person's own variables,
// but in a repository's file none that would give the server another store than the hooks have.
func (t table) replacePython(program string, shared bool) error {
	if err := t.setProgram(program); err != nil {
		return err
	}
	if err := t.doc.Set(under(t.key, "args"), []string{"server"}); err != nil {
		return err
	}
	if !shared {
		return nil
	}
	empty, _ := splice.Parse("", nil) // an empty file always parses
	for _, variable := range []string{"MESH_HOME", "MESH_NAMESPACE"} {
		if err := drop(t.doc, empty, under(t.key, "env."+variable)); err != nil {
			return err
		}
	}
	return nil
}
