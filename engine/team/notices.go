package team

import "mesh/engine/project"

// Invitation tells of a team that the place's .mesh.toml names and that its store has never joined. Else it is "".
// It does not quote the file, which a stranger may have written.
func Invitation(place project.Place, status Status) string {
	if status.Remote != "" {
		return ""
	}
	settings, _ := place.Config() // the brief reports a file that cannot be read
	if settings.Team.Remote == "" {
		return ""
	}
	return "This project has a team memory, which this clone lacks. A person gets it with `mesh team join`."
}

// Failure tells since when syncing has been failing, or is "".
func (s Status) Failure() string {
	if !s.Joined || s.FailingSince == 0 {
		return ""
	}
	return "team sync has been failing since " + s.FailingSince.Local().Format("Jan 2 15:04")
}
