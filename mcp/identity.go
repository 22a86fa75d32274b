package mcp

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"mesh/engine"
	"mesh/engine/caller"
)

// identity works out who one client is, and where.
type identity struct {
	engine     *engine.Engine
	process    Process
	session    string                 // the client's own with this server, if it has one
	dir        atomic.Pointer[string] // nil until the first call, and again when the client's roots change
	lastActive atomic.Int64           // when Process.Active was last told, in Unix seconds
}

// caller says who makes a call, and from which folder.
func (who *identity) caller(ctx context.Context, request mcp.CallToolRequest) caller.Caller {
	client := describeClient(ctx, request)
	host := caller.Name(client.name)
	dir := who.dir.Load()
	if dir == nil {
		dir = new(who.workingDir(ctx, client.hasRoots))
		who.dir.Store(dir)
	}
	return caller.Caller{
		Agent:     caller.Name(cmp.Or(who.engine.Settings.AgentID, host)),
		Session:   client.session,
		Process:   cmp.Or(caller.SessionOf(host, who.process.Getenv), who.session),
		Namespace: who.process.Namespace,
		Dir:       *dir,
	}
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
	sessionID, _ := meta.AdditionalFields["sessionId"].(string)
	client.session = caller.Handle(sessionID)
	return client
}

// workingDir is where the server was started or, if that is in no project, the first of the client's roots that is.
func (who *identity) workingDir(ctx context.Context, hasRoots bool) string {
	const rootsTimeout = 2 * time.Second
	if !hasRoots || who.inProject(ctx, who.process.Dir) {
		return who.process.Dir
	}
	requestCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), rootsTimeout)
	defer cancel()
	listed, err := server.ServerFromContext(ctx).RequestRoots(requestCtx, mcp.ListRootsRequest{})
	if err != nil {
		return who.process.Dir
	}

	for _, root := range listed.Roots {
		if dir, ok := localPath(root.URI); ok && who.inProject(ctx, dir) {
			return dir
		}
	}
	return who.process.Dir
}

// localPath is the path in a file URI.
func localPath(rawURI string) (path string, ok bool) {
	uri, err := url.Parse(rawURI)
	if err != nil || uri.Scheme != "file" {
		return "", false
	}
	if runtime.GOOS == "windows" {
		uri.Path = strings.TrimPrefix(uri.Path, "/") // before the drive's letter
	}
	return filepath.FromSlash(uri.Path), true
}

// inProject is also true where git fails, so that the call reports that and does not land elsewhere.
func (who *identity) inProject(ctx context.Context, dir string) bool {
	place, err := who.engine.Projects.Places.Locate(context.WithoutCancel(ctx), dir)
	return place.Root != "" || err != nil && !errors.Is(err, fs.ErrNotExist)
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
