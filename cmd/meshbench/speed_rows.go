package main

import (
	"context"
	"slices"
)

// row is one line of the table.
type row struct {
	name, unit string
	guide      string // for 10,000 memories and 2,000 tasks on two cores
	measure    measure
}

type measure func(context.Context, *bench) (samples []float64, err error)

func rows() []row {
	return slices.Concat([]row{
		{"MCP spawn to initialize", "ms", "7", spawn},
		{"MCP recall of a new query", "ms", "3", overMCP(recallNew)},
		{"HTTP recall of a new query", "ms", "", overHTTP(httpRecall)},
		{"HTTP recall, beyond the engine", "µs", "500", overHTTP(httpOverhead)},
		{"MCP learn", "ms", "4", overMCP(learnNew)},
		{"16 writers: acknowledged", "a second", "400", writesPerSecond},
		{"16 writers: 99th percentile", "ms", "250", slowestWrites},
		{"16 writers, with sidecar: acknowledged", "a second", "400", withSidecar(writesPerSecond)},
		{"16 writers, with sidecar: 99th", "ms", "250", withSidecar(slowestWrites)},
		{"MCP task create", "ms", "", taskCreate},
		{"MCP task update", "ms", "", taskUpdate},
		{"MCP task list", "ms", "", overMCP(taskList)},
		{"MCP brief", "ms", "", overMCP(brief)},
		{"MCP log", "ms", "", overMCP(changelog)},
		{"SessionStart hook", "ms", "12", afterSessionEnd(sessionStart)},
		{"SessionStart hook, with sidecar", "ms", "12", withSidecar(asProcess(sessionStart))},
		{"prompt hook", "ms", "120", asProcess(promptHook)},
		{"prompt hook, with sidecar", "ms", "15", withSidecar(asProcess(promptHook))},
		{"before-edit hook", "ms", "10", asProcess(fileHook("pre-tool", "Edit"))},
		{"after-edit hook", "ms", "10", asProcess(fileHook("post-tool", "Edit"))},
		{"before-edit hook, with sidecar", "ms", "10", withSidecar(asProcess(fileHook("pre-tool", "Edit")))},
		{"after-edit hook, with sidecar", "ms", "10", withSidecar(asProcess(fileHook("post-tool", "Edit")))},
		{"before-read hook", "ms", "10", asProcess(fileHook("pre-tool", "Read"))},
		{"before-read hook, with sidecar", "ms", "10", withSidecar(asProcess(fileHook("pre-tool", "Read")))},
		{"commit, slower by", "ms", "20", commitDelay},
		{"commit, slower by, with sidecar", "ms", "20", withSidecar(commitDelay)},
		{"commit in 50,000 files, slower by", "ms", "20", inNewRepositories(commitAmongManyFiles)},
		{"rebase of 100 commits, slower by", "ms", "1000", inNewRepositories(rebaseDelay)},
		{"catch-up of a 10,000-file commit", "ms", "", inNewRepositories(hugeCommit)},
		{"catch-up of 10,000 commits", "ms", "5000", inNewRepositories(catchUpTime)},
		{"catch-up of 10,000 commits, RSS", "MB", "150", inNewRepositories(catchUpRSS)},
		{"mail: send", "ms", "2", inNewRepositories(sendMail)},
		{"mail: send until a poll returns", "ms", "10", inNewRepositories(deliverMail)},
		{"mail: 10,000 among 50 sessions", "ms", "", inNewRepositories(exchangeMail)},
		{"agents scan of 100,000 folders", "ms", "2000", inNewRepositories(scanFolders)},
		{"CLI ask", "ms", "", asProcess(ask)},
		{"CLI ask, with sidecar", "ms", "", withSidecar(asProcess(ask))},
		{"CLI add", "ms", "", asProcess(add)},
		{"CLI add, with sidecar", "ms", "", withSidecar(asProcess(add))},
		{"server RSS before the model", "MB", "30", serverMemory(brief, megabytes)},
		{"server RSS with the model", "MB", "", serverMemory(recallNew, megabytes)},
		{"server's own memory with the model", "MB", "", serverMemory(recallNew, ownMegabytes)},
		{"HTTP, 64 clients: RSS growth", "MB", "0", overHTTP(growthUnderLoad)},
		{"sidecar RSS with the model", "MB", "", withSidecar(sidecarRSS)},
		{"sidecar CPU when idle", "%", "0", withSidecar(sidecarIdleCPU)},
		{"store per memory", "bytes", "1500", bytesPerMemory},
		{"tools/list", "bytes", "10240", toolListBytes},
	}, untargetedRows(), pageRows())
}
