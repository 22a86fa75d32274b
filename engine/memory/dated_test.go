package memory

import (
	"testing"
	"time"

	"mesh/engine/when"
)

func TestQuestionsAboutATime(t *testing.T) {
	const (
		oldCache  = "We decided to cache prices for an hour"
		newCache  = "We agreed to cache images for a day"
		queue     = "We decided on one job queue" // stored without a type
		build     = "The build fails when the disk is full"
		yesterday = "The linter needs Go 1.25"
	)
	eitherWay(t, func(t *testing.T, f fixture) {
		f.age(f.learn(agent, Draft{Content: newCache, Type: Decision}).MemoryID, 7)
		f.age(f.learn(agent, Draft{Content: oldCache, Type: Decision}).MemoryID, 40)
		f.age(f.add(queue).MemoryID, 20)
		f.age(f.add(build).MemoryID, 50)
		f.age(f.add(yesterday).MemoryID, 1)
		f.learn(person, Draft{Content: "We decided to sell the company", Type: Decision, LocalOnly: true})

		want(t, f.ask("What did we decide last week?"), newCache)
		want(t, f.ask("what did the team decide last week?"), newCache)
		want(t, f.ask("remind me what we agreed on last week"), newCache)
		want(t, f.ask("summarize yesterday"), yesterday)
		want(t, f.ask("what did we decide today?"))
		want(t, f.ask("what did we decide most recently?"), newCache, queue, oldCache)
		want(t, f.ask("what's new since 3 days ago"), yesterday)
		want(t, f.ask("what did we decide about the cache in the last 10 days?"), newCache)
		want(t, firstN(f.ask("latest on the cache"), 2), newCache, oldCache)
		want(t, firstN(f.ask("why did the build fail yesterday?"), 1), build)
		want(t, firstN(f.ask("We decided yesterday to look at why the build fails."), 1), build)

		want(t, f.ask("latest"))
		unasked, err := ForPrompt(t.Context(), agent, "show the latest", "", Source{Store: f.Store})
		if err != nil || len(unasked) > 0 {
			t.Errorf("a prompt without a subject brought %v and %v", unasked, err)
		}

		lastMonth := time.Now().AddDate(0, 0, -30)
		want(t, contents(f.recall(Query{Query: "cache", Period: when.Period{Start: lastMonth}}).Results), newCache)
		want(t, contents(f.recall(Query{Query: "cache", Period: when.Period{End: lastMonth}}).Results), oldCache)
	})
}

func TestATimeMayBeTheSubjectOfADecision(t *testing.T) {
	otherMonth := time.Now().AddDate(0, 0, 100).Month().String()
	launch := "We decided to launch the shop in " + otherMonth
	const logs = "We decided that logs may be deleted"
	eitherWay(t, func(t *testing.T, f fixture) {
		f.add(launch)
		f.add(logs)

		want(t, f.ask("what did we decide about the launch in "+otherMonth+"?"), launch)
		answer := f.recall(Query{Query: "what did we decide about logs in May 2020?"})
		want(t, contents(answer.Results))
		want(t, firstN(contents(answer.OtherPossible), 1), logs)

		before := when.Period{End: time.Now().AddDate(0, 0, -1)}
		answer = f.recall(Query{Query: "what did we decide about the launch in " + otherMonth + "?", Period: before})
		want(t, contents(append(answer.Results, answer.OtherPossible...)))
	})
}

func TestSinceAndUntilNarrowAQuestionsOwnTime(t *testing.T) {
	const older, middle, newer = "We decided on tabs", "We decided on one queue", "We decided to drop the forum"
	f := byKeyword(t)
	f.age(f.add(older).MemoryID, 30)
	f.age(f.add(middle).MemoryID, 8)
	f.add(newer)
	untilYesterday := when.Period{End: time.Now().AddDate(0, 0, -1)}
	want(t, contents(f.recall(Query{Query: "what did we decide in the last 10 days?", Period: untilYesterday}).Results), middle)
}
