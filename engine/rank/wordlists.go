package rank

import (
	"strings"
	"sync"
)

// IsStopWord reports whether a word says too little to search by.
func IsStopWord(word string) bool { return stopWords()[word] }

var stopWords = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(`a about after again all also am an and any anything are aren as at be because been before being
		both but by can could couldn d did didn do does doesn doing don each for from had has hasn have having he her here hers him his how
		i if in into is isn it its just ll m many may me might more most much must my no nor not of on once only or other our ours please
		re s shall she should so some something such t than that the their theirs them then there these they this those to too us ve very
		was wasn we were what when where whether which while who whom whose why will with won would you your yours`) {
		set[word] = true
	}
	return set
})

// synonyms maps a term to the others that developers write for the same thing.
// Short forms that merely begin the long one are found as prefixes, unless they are too short for that.
var synonyms = sync.OnceValue(func() map[string][]string {
	return groups(`db database, pg postgres postgresql, k8s kubernetes, js javascript, ts typescript, py python,
		go golang, env environment, var variable, config cfg conf configuration, auth authn authentication, authz authorization,
		repo repository, dep dependency, dir directory folder, doc documentation, pkg package, lib library, msg message, err error,
		req request, resp response, fn func function, arg argument, param parameter, prod production, dev development, stg staging,
		app application, img image, tmp temp temporary, pwd password, cert certificate, i18n internationalization, l10n localization,
		a11y accessibility, perf performance, max maximum, min minimum, num number, str string, int integer, bool boolean,
		dict dictionary, cmd command, ctx context, tx txn transaction, svc service, srv server, ver version, mem memory, sec second,
		ms millisecond, tz timezone, conn connection, btn button, infra infrastructure, admin administrator, spec specification,
		color colour, behavior behaviour, license licence, catalog catalogue`)
})

// relatedWords maps a term to those that often mean the same in talk about software.
var relatedWords = sync.OnceValue(func() map[string][]string {
	return groups(`production live, deploy release ship rollout, revert rollback undo, delete remove erase purge,
		limit cap maximum quota budget, error failure exception crash, bug defect,
		login signin authentication sso, user customer, credential secret password,
		flaky intermittent, slow latency performance, fast speed performance, start launch boot, stop shutdown kill, upgrade bump,
		setting option configuration, endpoint route, url address link, backup snapshot restore, expire ttl timeout, retain retention keep,
		schedule cron, approval review, owner maintainer, seed fixture, mock stub fake, frontend ui client, backend server,
		encrypt cipher, tls ssl https, permission role access, deprecated legacy obsolete, replace switch migrate, enable activate,
		throttle ratelimit, retry backoff, hang stall freeze, notify alert, translation locale i18n, money currency price, size weight,
		install setup, compile build, concurrent parallel, duplicate idempotent, ticket issue, column field, row record`)
})

// groups maps each term in a list of comma-separated groups to all the terms of its groups.
func groups(list string) map[string][]string {
	others := map[string][]string{}
	for group := range strings.SplitSeq(list, ",") {
		words := strings.Fields(group)
		for i, word := range words {
			words[i] = termOf(word)
		}
		for _, term := range words {
			others[term] = append(others[term], words...)
		}
	}
	return others
}
