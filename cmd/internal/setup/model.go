package setup

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"mesh/engine"
	"mesh/engine/config"
	"mesh/engine/embed"
	"mesh/engine/git"
	"mesh/engine/language"
	"mesh/engine/markdown"
	"mesh/engine/memory"
	"mesh/engine/project"
)

// MultilingualAdvice is for a project of which NeedsMultilingualModel holds.
func MultilingualAdvice() string {
	return "much of this project's text is not English; `mesh setup --model " +
		embed.Multilingual().Name + "` gets a model that reads it"
}

// offerModels offers the model that suits the project's language, or else the default. It returns notes for the report.
func (r Runner) offerModels(ctx context.Context, options Options, isFirstSetUp bool) (notes []string) {
	needsMultilingual := r.NeedsMultilingualModel(ctx)
	if needsMultilingual && isFirstSetUp && options.MakesOffers() && r.Dialog.OfferMultilingual(ctx) {
		return nil
	}
	if options.MakesOffers() && !r.Engine.Embedder.Available() {
		r.Dialog.OfferModel(ctx)
	}
	if needsMultilingual {
		return []string{MultilingualAdvice()}
	}
	return nil
}

// NeedsMultilingualModel reports whether the project's memories, commit messages or README are often in a language
// that the model in use does not read. It is false once the user has chosen a model.
func (r Runner) NeedsMultilingualModel(ctx context.Context) bool {
	if r.Engine.Embedder.Model().Multilingual || embed.Chosen(engine.ModelOptions(r.Engine.Settings)) != "" {
		return false
	}
	p, err := r.Engine.Projects.Open(ctx, r.Caller, project.Reads)
	if err != nil || p.Root == "" {
		return false
	}
	return language.IsOftenNotEnglish(latestMemories(p)) ||
		language.IsOftenNotEnglish(latestSubjects(ctx, p.Repo)) ||
		language.IsOftenNotEnglish(readmeLines(p.Root))
}

// sampleSize is how many memories and commits tell a project's language. What cannot be read gives no sample.
const sampleSize = 100

func latestMemories(p *project.Project) (texts []string) {
	listed, _ := p.Memories.Inspect(p.Caller, memory.Listing{Limit: new(sampleSize)})
	for _, m := range listed.Memories {
		texts = append(texts, m.Content)
	}
	return texts
}

func latestSubjects(ctx context.Context, repo *git.Repo) (subjects []string) {
	if repo == nil {
		return nil
	}
	commits, _ := repo.Messages(ctx, git.Range{Include: []string{"HEAD"}, Newest: sampleSize})
	for _, commit := range commits {
		subject, _, _ := strings.Cut(commit.Message, "\n")
		subjects = append(subjects, subject)
	}
	return subjects
}

// readmeLines leaves out fenced examples. It leaves translations such as README.zh.md alone, since they say nothing of the language that the team works in.
func readmeLines(root string) []string {
	for _, name := range []string{"README.md", "readme.md", "README.rst", "README.txt", "README"} {
		if text, err := config.ReadText(filepath.Join(root, name)); err == nil {
			return slices.Collect(markdown.ProseLines(string(text)))
		}
	}
	return nil
}
