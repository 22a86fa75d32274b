package mcp

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"mesh/engine"
	"mesh/engine/caller"
	"mesh/engine/callnote"
	"mesh/engine/project"
)

// identity works out who one client is, and where.
type identity struct {
	engine     *engine.Engine
	process    Process
	session    string       // the client's own with this server, if it has one
	lastActive atomic.Int64 // when Process.Active was last told, in Unix seconds

	knownRoots  atomic.Pointer[[]string] // nil until they are needed, and again when they change
	projectDirs sync.Map                 // the folders that were found to be in a project
	warned      atomic.Bool              // that it is in no project
	hasNoEnd    atomic.Bool              // its hooks never say that a session has ended
}

var errContested = errors.New("nothing was changed: two projects made this very call, and Mesh cannot tell which one this is from. " +
	"Repeat it with the brief's Session as `session`, or use the `mesh` command in the project's shell")

// caller says who makes a call, and from which folder.
func (who *identity) caller(ctx context.Context, request mcp.CallToolRequest, effect project.Effect) (caller.Caller, error) {
	client := describeClient(ctx, request)
	host := caller.Name(client.name)
	who.hasNoEnd.Store(host == "cline" || strings.HasPrefix(host, "visual-studio-code"))
	origin, isNoted := who.takeNote(host, request)
	if origin.IsContested && effect != project.Reads {
		return caller.Caller{}, errContested
	}
	if !isNoted {
		origin = callnote.Note{Dir: who.workingDir(ctx, request, client), Session: client.session}
	}
	return caller.Caller{
		Agent:     caller.Name(cmp.Or(who.engine.Settings.AgentID, host)),
		Session:   origin.Session,
		Process:   cmp.Or(caller.SessionOf(host, who.process.Getenv), who.session),
		Namespace: who.process.Namespace,
		Dir:       origin.Dir,
	}, nil
}

// endSessions takes the server's exit for the end of the client's sessions, if nothing else will tell of that.
func (who *identity) endSessions() {
	if who.hasNoEnd.Load() {
		_ = who.engine.Projects.EndAllSessions() // claims and presence also run out by themselves
	}
}

// takeNote finds what Cline's hook has said of a call. That outranks the server's own folder, which may be another project's.
func (who *identity) takeNote(host string, request mcp.CallToolRequest) (callnote.Note, bool) {
	if host != "cline" {
		return callnote.Note{}, false
	}
	return callnote.Take(who.engine.Settings.Home, callnote.Call{Tool: request.Params.Name, Arguments: request.Params.RawArguments})
}

// clientInfo is what a client says of itself.
type clientInfo struct {
	name     string
	session  string // the host's own, if it sends that
	hasRoots bool
}

// describeClient prefers what a request says to what the handshake did.
func describeClient(ctx context.Context, request mcp.CallToolRequest) (client clientInfo) {
	if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		client.name = session.GetClientInfo().Name
		client.hasRoots = session.GetClientCapabilities().Roots != nil
	}
	meta := request.Params.Meta
	if meta == nil {
		return client
	}
	if info := meta.ClientInfo(); info != nil {
		client.name = info.Name
	}
	if capabilities := meta.ClientCapabilities(); capabilities != nil {
		client.hasRoots = capabilities.Roots != nil
	}
	sessionID, _ := meta.AdditionalFields["sessionId"].(string)
	client.session = caller.Handle(sessionID)
	return client
}

const activityInterval = 5 * 60 // seconds

// noteActivity calls Process.Active, at most once in each interval.
func (who *identity) noteActivity(dir string) {
	now := time.Now().Unix()
	last := who.lastActive.Load()
	clockWentBack := now < last
	if !clockWentBack && now-last < activityInterval {
		return
	}
	if who.lastActive.CompareAndSwap(last, now) { // of several calls at once, one wins
		who.process.Active(dir)
	}
}
