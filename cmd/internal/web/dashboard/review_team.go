package dashboard

import "mesh/engine/ops/sharing"

func teamVerdict(r *request) (sharing.Verdict, error) {
	verdict := sharing.Verdict{IDs: []string{r.Value("id")}, Version: r.number("seen")}
	if verdict.Version == 0 {
		return verdict, errNotSeen
	}
	return verdict, nil
}

func shareWithTeam(r *request) (string, error) {
	verdict, err := teamVerdict(r)
	if err != nil {
		return "", err
	}
	_, err = r.engine.Sharing.Approve(r.ctx, r.caller, verdict)
	return "The next sync sends it", err
}

func keepFromTeam(r *request) (string, error) {
	verdict, err := teamVerdict(r)
	if err != nil {
		return "", err
	}
	_, err = r.engine.Sharing.Decline(r.ctx, r.caller, verdict)
	return "It stays on this machine", err
}
