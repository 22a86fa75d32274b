package claim

import "strings"

// The English that the rules know. Each list has a space on both sides of every word.
const (
	articles      = " a an the our its their "
	prepositions  = " in on at to for from with by of as after before within every up "
	presentBe     = " is are be "
	emphasis      = " we do does always still currently please set "
	negations     = " not never no no_longer "
	reasons       = " because since so "
	conditions    = " if when unless until while "
	pastTense     = " was were had did took "
	hedges        = " may might sometimes some "
	possibilities = hedges + "can could also will i'll we'll "
	requirements  = " need needs require requires "
	orders        = " before after over override overrides "
	usage         = " use uses used using run runs "

	changeAdverbs = " now nowadays anymore any_more no_longer these_days going_forward as_of used_to instead previously formerly "
	moveVerbs     = " moved migrated switched changed upgraded downgraded raised lowered increased reduced "
	changeVerbs   = moveVerbs + "replaced renamed ported converted rewrote rewritten rebuilt reverted " +
		"removed dropped deleted retired deprecated stopped abandoned "
)

// standardForms spells out a word that has a negation in it.
func standardForms(text string) []string {
	switch text {
	case "cannot", "can't":
		return []string{"can", "not"}
	case "won't":
		return []string{"will", "not"}
	case "without":
		return []string{"not", "with"}
	case "disabled":
		return []string{"not", "enabled"}
	case "forbidden":
		return []string{"not", "allowed"}
	case "optional":
		return []string{"not", "required"}
	}
	if verb, found := strings.CutSuffix(text, "n't"); found {
		return []string{verb, "not"}
	}
	return []string{text}
}

// isListed first looks without the spaces, which rules out most words far sooner.
func isListed(list, text string) bool {
	return text != "" && strings.Contains(list, text) && strings.Contains(list, " "+text+" ")
}
