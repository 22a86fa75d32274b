package reports

import (
	"context"
	"errors"

	"mesh/engine/code/index"
	"mesh/engine/code/survey"
	"mesh/engine/project"
)

// checkImports adds the imports that break the rules in .mesh.toml. Without rules it does not read the code.
func (o *Ops) checkImports(ctx context.Context, p *project.Project, reply *CheckReply) error {
	settings, problems := p.Config()
	if settings.Broken { // its rules would pass unread
		return errors.New(problems[0])
	}
	reply.Unchecked = append(reply.Unchecked, problems...)
	rules := settings.Architecture.Rules
	if len(rules) == 0 {
		return nil
	}

	var verdict survey.Verdict
	err := o.projects.Indexes.View(ctx, p.Place, func(g *index.Graph) (err error) {
		verdict, err = survey.CheckImports(g, rules)
		return err
	})
	if err != nil {
		return err
	}
	for _, b := range verdict.Breaches {
		reply.Findings = append(reply.Findings, Finding{
			Kind:      "import",
			Verdict:   Broken,
			File:      quoted(b.File),
			Line:      b.Line,
			Statement: quoted("imports " + b.Target),
			Reason:    b.Rule,
		})
	}
	reply.ImportRules = len(rules)
	reply.Broken = len(verdict.Breaches)
	reply.Unchecked = append(reply.Unchecked, verdict.Idle...)
	return nil
}
