package installer

import (
	"bytes"
	_ "embed"
	"path/filepath"
	"slices"

	"mesh/installer/block"
	"mesh/installer/host"
	"mesh/installer/internal/disk"
)

//go:embed text/skill.md
var skillText string

// The name says what the skill is for, because Codex shows the model nothing else.
const (
	skillName = "mesh-project-memory"
	skillHead = "---\nname: " + skillName + "\ndescription: Recall and record this project's facts, decisions and tasks with Mesh. " +
		"Use when starting work, before asking the user about the project, and after a decision or a finished task.\n---\n"
)

func skillBlock() block.Block {
	return block.Block{Syntax: block.Markdown(), Version: 2, Body: skillText, Earlier: []string{"7b38590f1a01742a"}}
}

// SkillFile is the skill's path in a folder of skills.
const SkillFile = skillName + "/SKILL.md"

// SkillText is the skill for a file that the installer does not keep up, so it has no markers.
func SkillText() []byte { return []byte(skillHead + "\n" + skillText) }

// skills gives each host a folder of the scope, and shares one wherever it can.
func (s Site) skills(hosts []host.Host, options Options) (pieces []piece) {
	chosen := map[string]bool{}
	for _, h := range hosts {
		folders := slices.DeleteFunc(slices.Clone(h.Skills), func(folder string) bool { return !options.Scope.holds(folder) })
		if len(folders) == 0 {
			continue
		}
		folder := folders[0]
		if i := slices.IndexFunc(folders, func(folder string) bool { return chosen[folder] }); i >= 0 {
			folder = folders[i]
		}
		chosen[folder] = true
		pieces = append(pieces, s.skill(h, folder, options.Force))
	}
	return pieces
}

// skill is written once and upgraded. One that someone has edited is theirs.
func (s Site) skill(h host.Host, folder string, force bool) piece {
	p := s.hostPiece(h, Skill, folder+"/"+SkillFile, "")
	p.purpose = "the skill"
	p.surelyOurs = p.base == atUser
	p.folder = filepath.Dir(s.locate(p))

	ours := skillBlock()
	fresh := []byte(skillHead + "\n" + ours.String() + "\n")
	p.edit = func(file disk.File) ([]byte, error) {
		switch {
		case len(file.Data) == 0 || force:
			return fresh, nil
		case ours.Find(file.Data).State == block.Outdated:
			return putBlock(ours, file.Data)
		}
		return file.Data, nil
	}
	p.undo = func(data, was []byte) ([]byte, error) {
		if bytes.Equal(data, fresh) {
			return was, nil
		}
		found := ours.Find(data)
		rest, _ := ours.Remove(data) // a malformed block is an edit like any other
		isEdited := found.State == block.Edited || !sameWords(rest, skillHead)
		if found.Marked && len(was) == 0 && (force || !isEdited) {
			return nil, nil
		}
		return data, nil
	}
	p.keptAsEdited = func(data []byte) bool { return ours.Find(data).Marked }
	return p
}
