package memory

import (
	"fmt"
	"testing"
)

func (f fixture) browse(request BrowseRequest) (total int, texts []string) {
	f.t.Helper()
	request.Size = 25
	page, err := f.Browse(f.t.Context(), person, request)
	check(f.t, err)
	for _, m := range page.Memories {
		texts = append(texts, m.Content)
	}
	return page.Total, texts
}

func TestASearchReachesEveryMemoryWithItsWords(t *testing.T) {
	f := byKeyword(t)
	const count = maxHits + 20
	for i := range count {
		f.add(fmt.Sprintf("Ticket SHOP-%d was about an invoice", i))
	}
	f.add("Deploys are on Tuesdays")
	f.learn(person, Draft{Content: "The invoice of the auditor is late", LocalOnly: true})
	for _, order := range append(Newest.Choices(), "") {
		seen := map[string]bool{}
		for from := 0; from < count; from += 25 {
			total, texts := f.browse(BrowseRequest{Query: "invoices", From: from, Sort: order})
			if total != count {
				t.Fatalf("by %q, the total is %d", order, total)
			}
			for _, text := range texts {
				seen[text] = true
			}
		}
		if len(seen) != count {
			t.Errorf("by %q, the pages have %d memories", order, len(seen))
		}
	}
}

func TestAHashWordIsATagIfAnyMemoryHasIt(t *testing.T) {
	f := byKeyword(t)
	f.learn(agent, Draft{Content: "Backups are kept for a month", Tags: []string{"ops", "db"}})
	f.learn(agent, Draft{Content: "Deploys are on Tuesdays", Tags: []string{"ops"}})
	f.add("The ops team fixed #4821")
	for query, wanted := range map[string][]string{
		"#OPS":         {"Deploys are on Tuesdays", "Backups are kept for a month"},
		"#ops #db":     {"Backups are kept for a month"},
		"#ops deploys": {"Deploys are on Tuesdays"},
		"#4821":        {"The ops team fixed #4821"},
	} {
		_, texts := f.browse(BrowseRequest{Query: query})
		want(t, texts, wanted...)
	}
}

func TestARetiredMemoryIsListedOnlyAsOutOfUse(t *testing.T) {
	f := byKeyword(t)
	f.apply(Retire, f.add("Backups are kept for a month").MemoryID)
	f.add("Deploys are on Tuesdays")
	want(t, f.briefed(), "Deploys are on Tuesdays")
	_, texts := f.browse(BrowseRequest{From: 50}) // past the end, which gives the last page
	want(t, texts, "Deploys are on Tuesdays")
	_, texts = f.browse(BrowseRequest{OutOfUse: true, Query: "backups"})
	want(t, texts, "Backups are kept for a month")
}
