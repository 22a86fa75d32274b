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
	engine  *engine.Engine
	process Process
	session string                 // the client's own with this server, if it has one
	dir     atomic.Pointer[string] // nil until the first call, and again when the client's roots change
	noted   atomic.Int64           // when Process.Active was last told, in Unix seconds
}

// of returns the caller.
func (who *identity) of(ctx context.Context, request mcp.CallToolRequest) (c caller.Caller) {
	var client string
	var hasRoots bool
	if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		client, hasRoots = session.GetClientInfo().Name, session.GetClientCapabilities().Roots != nil
	}
	if meta := request.Params.Meta; meta != nil {
		if info := meta.ClientInfo(); info != nil {
			client = info.Name
		}
		session, _ := meta.AdditionalFields["sessionId"].(string)
		c.Session = caller.Handle(session)
	}
	host := caller.Name(client)
	c.Agent, c.Namespace = caller.Name(cmp.Or(who.engine.Settings.AgentID, host)), who.process.Namespace
	dir := who.dir.Load()
	if dir == nil {
		dir = new(who.workingDir(ctx, hasRoots))
		who.dir.Store(dir)
	}
	c.Dir, c.Process = *dir, cmp.Or(caller.SessionOf(host, who.process.Getenv), who.session)
	return c
}

// workingDir is where the server was started or, if that is in no project, the first of the client's roots that is.
func (who *identity) workingDir(ctx context.Context, hasRoots bool) string {
	if !hasRoots || who.inProject(ctx, who.process.Dir) {
		return who.process.Dir
	}
	asking, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	listed, err := server.ServerFromContext(ctx).RequestRoots(asking, mcp.ListRootsRequest{})
	if err != nil {
		return who.process.Dir
	}
	for _, root := range listed.Roots {
		uri, err := url.Parse(root.URI)
		if err != nil || uri.Scheme != "file" {
			continue
		}
		if runtime.GOOS == "windows" {
			uri.Path = strings.TrimPrefix(uri.Path, "/")
		}
		if dir := filepath.FromSlash(uri.Path); who.inProject(ctx, dir) {
			return dir
		}
	}
	return who.process.Dir
}

// inProject is also true where git fails, so that the call reports that and does not land elsewhere.
func (who *identity) inProject(ctx context.Context, dir string) bool {
	place, err := who.engine.Projects.Places.Locate(context.WithoutCancel(ctx), dir)
	return place.Root != "" || err != nil && !errors.Is(err, fs.ErrNotExist)
}

const activityInterval = 5 * 60 // seconds

func (who *identity) noteActivity(dir string) {
	now, last := time.Now().Unix(), who.noted.Load()
	if (now < last || now-last >= activityInterval) && who.noted.CompareAndSwap(last, now) {
		who.process.Active(dir)
	}
}
