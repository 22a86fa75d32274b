package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// jargon is the head of the vocabulary, commonest first.
const jargon = `test build service request user config deploy database error cache api file query token client server
migration job queue release branch schema endpoint session worker timeout retry index table log auth staging production
handler payment order invoice webhook cluster container pipeline flag metric alert backup replica lock transaction
header cookie route middleware fixture mock lint bundle package dependency version commit merge review rollback
certificate proxy gateway bucket upload export import parser encoder socket thread pool buffer stream batch cron
scheduler tenant account billing checkout cart catalog inventory shipment refund coupon email template locale
timezone currency pagination cursor filter search ranking dashboard component modal form validation permission
role audit trace span latency throughput quota throttle shard partition snapshot checksum payload serializer
postgres redis kafka nginx docker kubernetes terraform grafana prometheus sentry stripe graphql grpc protobuf
typescript react vite eslint pytest django celery golang sqlite elasticsearch rabbitmq oauth jwt cors websocket
idempotency deadlock backfill canary hotfix monorepo changelog readme makefile sandbox linter debounce healthcheck`

const (
	verbs = `uses needs calls blocks replaces caches retries validates ignores owns reads writes drops wraps emits
rejects expects overrides skips limits signs rotates parses schedules mirrors breaks exposes requires`
	links   = "the the the a for in on with when before after because unless of to from and every only without"
	openers = "how does|where is|why does the|what is the|which|when do we|who owns the|how to fix|what happened to"
)

// readVocabulary puts everyday English behind the jargon. The model's own word list is a
// handy source: it is pinned, and roughly in order of frequency.
func readVocabulary(models string) ([]string, error) {
	list, err := os.ReadFile(filepath.Join(models, "all-MiniLM-L6-v2.vocab.txt"))
	if models == "" || err != nil {
		return nil, errors.New("MESH_MODELS must name a folder with the model: `make bench` sees to that")
	}
	english := regexp.MustCompile(`(?m)^[a-z]{5,}$`).FindAllString(string(list), 8000)
	return append(strings.Fields(jargon), english...), nil
}

// textGenerator makes up text with the shape of engineering notes. The same seeds give the same text.
type textGenerator struct {
	*rand.Rand
	vocabulary []string
	rank       *rand.Zipf
	asked      map[string]bool
}

func newTextGenerator(vocabulary []string, stream, seed uint64) *textGenerator {
	random := rand.New(rand.NewPCG(stream, seed))
	return &textGenerator{
		Rand:       random,
		vocabulary: vocabulary,
		rank:       rand.NewZipf(random, 1.05, 6, uint64(len(vocabulary)-1)),
		asked:      map[string]bool{},
	}
}

func (w *textGenerator) word() string { return w.vocabulary[w.rank.Uint64()] }

func (w *textGenerator) oneOf(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w *textGenerator) path() string {
	top := w.oneOf("src", "internal", "services", "web", "scripts")
	return fmt.Sprintf("%s/%s/%s.%s", top, w.word(), w.word(), w.oneOf("go", "ts", "py", "sql", "yaml"))
}

// term is mostly a word, and now and then an identifier, a path or a number.
func (w *textGenerator) term() string {
	switch w.IntN(40) {
	case 0:
		return w.word() + capitalised(w.word()) + w.oneOf("", "()")
	case 1:
		return w.word() + "_" + w.word()
	case 2:
		return strings.ToUpper(w.word() + "_" + w.word())
	case 3:
		return w.path()
	case 4:
		return fmt.Sprint(1+w.IntN(9000), w.oneOf("", "", "ms", "MB"))
	case 5:
		return fmt.Sprintf("v%d.%d.%d", w.IntN(9), w.IntN(30), w.IntN(12))
	}
	return w.word()
}

func (w *textGenerator) sentence(least, most int) string {
	words := []string{w.oneOf("The", "Our", "Each", capitalised(w.word())), w.term(), w.oneOf(strings.Fields(verbs)...)}
	for length := least + w.IntN(most-least+1); len(words) < length; {
		if len(words) < length-1 && w.IntN(2) == 0 {
			words = append(words, w.oneOf(strings.Fields(links)...))
		}
		words = append(words, w.term())
	}
	return strings.Join(words, " ")
}

func (w *textGenerator) memory() string { return w.sentence(8, 25) }

func (w *textGenerator) title() string { return w.sentence(4, 9) }

// query asks about a memory in 4 to 12 words, as a question or as bare keywords, and never twice alike.
// One of its words is not from the memory, since an agent does not know how a fact was put.
func (w *textGenerator) query(memory string) string {
	for {
		glue := strings.Fields(links)
		words := slices.DeleteFunc(strings.Fields(memory)[1:], func(word string) bool {
			return slices.Contains(glue, word)
		})
		for length := 3 + w.IntN(6); len(words) > length; {
			i := w.IntN(len(words))
			words = slices.Delete(words, i, i+1)
		}
		query := strings.Join(slices.Insert(words, w.IntN(len(words)), w.word()), " ")
		if w.IntN(3) > 0 {
			query = w.oneOf(strings.Split(openers, "|")...) + " " + query + "?"
		}
		if !w.asked[query] {
			w.asked[query] = true
			return query
		}
	}
}

func capitalised(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
