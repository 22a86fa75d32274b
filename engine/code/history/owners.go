package history

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"mesh/engine/guard"
)

const (
	halfLife    = 365 * 24 * time.Hour
	sweptWeight = 0.05 // enough to name an owner for a file that nobody has touched since
	mostOwners  = 20
	longestName = 60
)

// Owner is one author's part in some files.
type Owner struct {
	Name  string
	Share float64 // of all the work on them, from 0 to 1
	Last  time.Time
}

// Owners lists the 20 people who did most of the work on some files, largest share first. Work counts half as much with each year.
func (h *History) Owners(paths []string) []Owner {
	now := time.Now()
	byAuthor := map[string]Owner{}
	total := 0.0
	for _, path := range paths {
		for _, i := range h.commitsOf(path) {
			c := &h.commits[i]
			if c.author == "" {
				continue
			}
			weight := c.credit(now)
			total += weight

			owner := byAuthor[c.author]
			owner.Name = c.author
			owner.Share += weight
			owner.Last = later(owner.Last, c.time())
			byAuthor[c.author] = owner
		}
	}

	owners := slices.Collect(maps.Values(byAuthor))
	for i := range owners {
		owners[i].Share /= total
	}
	slices.SortFunc(owners, func(a, b Owner) int {
		return cmp.Or(cmp.Compare(b.Share, a.Share), cmp.Compare(a.Name, b.Name))
	})
	owners = owners[:min(len(owners), mostOwners)]
	for i := range owners {
		owners[i].Name = guardName(owners[i].Name)
	}
	return owners
}

// credit is how much a commit counts towards its author's share.
func (c *commit) credit(now time.Time) float64 {
	weight := math.Exp2(-float64(now.Sub(c.time())) / float64(halfLife))
	if c.swept {
		weight *= sweptWeight
	}
	return weight
}

// guardName makes an author's name safe to show to an agent. Whoever makes a commit can write anything there.
func guardName(author string) string {
	guarded := guard.Bounded(author, longestName)
	name := guard.OneLine(guarded.String())
	if name == "" || guarded.GivesOrders() {
		return "(name withheld)"
	}
	return name
}
