package team

import "fmt"

// RemovalNotes says what taking some memories or tasks away means for the team.
func (t *Team) RemovalNotes(ids ...string) []string {
	var own, teammates []string
	for _, id := range ids {
		share, _ := t.ShareOf(id) // a remark is not worth a failure
		switch share {
		case Own:
			own = append(own, id)
		case Teammates:
			teammates = append(teammates, id)
		}
	}

	var notes []string
	if len(own) > 0 {
		notes = append(notes, "the next `mesh team sync` takes it out of the team's log, and teammates lose it at theirs")
	}
	if len(teammates) > 0 {
		notes = append(notes, fmt.Sprintf("the next `mesh team sync` withdraws %s from the team's use; a teammate wrote it, keeps it and is told. "+
			"A person can erase it for them too, with `mesh team purge %[1]s`", teammates[0]))
	}
	if len(teammates) > 1 {
		notes = append(notes, fmt.Sprintf("the same goes for %d more that teammates wrote", len(teammates)-1))
	}
	return notes
}
