package lesson

import (
	"strings"
	"testing"

	"mesh/engine/embed"
)

// isAskedAfter sends a prompt in a session's second turn.
func isAskedAfter(prompt Prompt, firstTurnEnded bool) bool {
	var p Progress
	p.Prompted(Prompt{})
	if firstTurnEnded {
		p.Answered()
	}
	p.Prompted(prompt)
	return p.Ask() != ""
}

// None of these is among the classifier's examples.
func TestCorrectionsAreToldFromOtherPrompts(t *testing.T) {
	embedder := newEmbedder(t)
	for text, want := range map[string]bool{
		"no, that's wrong, we never touch the generated client by hand. regenerate it": true,
		"Don’t use moment here, we are on date-fns":                                    true,
		"stop. migrations are append-only in this repo":                                true,
		"actually we keep all SQL in the queries folder, not inline":                   true,
		"you edited the vendored copy, that gets overwritten on every update":          true,
		"that's not right, prices are stored in cents":                                 true,
		"please never run the seed script against staging":                             true,
		"why did you add a new dependency? we have our own retry helper":               true,
		"use yarn, not npm":                                 true,
		"undo that, we can't change the wire format":        true,
		"nope, tests go in the spec folder":                 true,
		"I'd like you to ask before committing from now on": true,
		`"From now on, sign your commits"`:                  true,
		"Nein, wir verwenden hier immer pnpm":               true,
		"non, il ne faut pas modifier ce fichier":           true,
		"no, nunca tocamos el cliente generado":             true,
		"нет, не трогай миграции":                           true,
		"不对，我们这里不要用 npm":                                    true,
		"いや、npm ではなく pnpm を使って":                             true,

		"add a phone field to the user endpoint":                       false,
		"never mind, leave it":                                         false,
		"no, that's all":                                               false,
		"thanks! now write the tests":                                  false,
		"the export never finishes for large accounts":                 false,
		"the avatar has the wrong size on the profile page":            false,
		"why does the import take so long?":                            false,
		"add a setting to always show the toolbar":                     false,
		`change the banner to "From now on, we never share data"`:      false,
		"fix this\n```\nerror: do not use unwrap, we never panic\n```": false,
		"see below\n[12:01:33] W0611: do not use eval() (line 4:2)":    false,
		"füge bitte eine Suche hinzu":                                  false,
		"добавь поиск по заказам":                                      false,
		"テストを追加してください":                                                 false,
		"":                                                             false,
		"\xff\x00":                                                     false,
		strings.Repeat("é", 100_000):                                   false,
	} {
		prompt := ReadPrompt(t.Context(), embedder, text)
		if got := isAskedAfter(prompt, true); got != want {
			t.Errorf("%.80q: asked is %t, with evidence %d", text, got, prompt.evidence)
		}
	}
}

func TestPhrasesWorkWithoutTheModel(t *testing.T) {
	none := embed.New(embed.Options{Home: t.TempDir(), Models: t.TempDir()})
	if !isAskedAfter(ReadPrompt(t.Context(), none, "no, use the staging bucket instead"), true) {
		t.Error("a refusal with a hint was not enough")
	}
	hint := ReadPrompt(t.Context(), none, "put it in the gateway instead")
	if isAskedAfter(hint, true) || !isAskedAfter(hint, false) {
		t.Error("a hint should be enough only after a turn that was broken off")
	}
}

func TestAFirstPromptNeedsMoreEvidence(t *testing.T) {
	for evidence, want := range map[int]bool{enoughEvidence: false, enoughEvidence + 1: true} {
		var p Progress
		p.Prompted(Prompt{evidence: evidence})
		if p.HasSign() != want {
			t.Errorf("with evidence %d, asked is %t", evidence, !want)
		}
	}
}

func TestEveryPhraseCanMatch(t *testing.T) {
	for line := range strings.Lines(phrases) {
		group, list, _ := strings.Cut(strings.TrimSpace(line), ": ")
		if group == "" || strings.HasPrefix(group, "#") {
			continue
		}
		for phrase := range strings.SplitSeq(list, ", ") {
			if evidenceOfPhrases(strings.ReplaceAll(strings.TrimPrefix(phrase, "^^ ^"), "^", ",")) == 0 {
				t.Errorf("the %s phrase %q does not match itself", group, phrase)
			}
		}
	}
}
