package mcp

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/tidwall/gjson"

	"mesh/engine/caller"
)

// rootsInput names the request for roots that a client of the protocol's version 2026-07-28 gets in place of a result.
const rootsInput = "roots"

// needsRoots reports whether a client must repeat its call with its roots. A server cannot send such a client a request,
// and is not told when the roots change, so it asks at every call.
func (who *identity) needsRoots(ctx context.Context, request mcp.CallToolRequest) bool {
	return server.IsModernRequest(ctx) && describeClient(ctx, request).hasRoots &&
		request.Params.RequestState != rootsInput && len(request.Params.InputResponses) == 0 &&
		!who.inProject(ctx, who.process.Dir)
}

func askForRoots() *mcp.CallToolResult {
	return server.NewInputRequestBuilder(rootsInput).Roots(rootsInput).ToolResult()
}

// workingDir is where the server was started or, if that is in no project, the first folder of the client's that is.
func (who *identity) workingDir(ctx context.Context, request mcp.CallToolRequest, client clientInfo) string {
	if who.inProject(ctx, who.process.Dir) {
		return who.process.Dir
	}
	// The session comes first, since one server may serve several windows, and one window several projects.
	folders := slices.Concat([]string{who.sessionFolder(request, client)}, who.roots(ctx, request, client), who.workspaceFolders(client))
	for _, folder := range folders {
		dir := caller.LocalPath(folder)
		if filepath.IsAbs(dir) && who.inProject(ctx, dir) {
			return dir
		}
	}
	return who.process.Dir
}

// roots are the client's, as it names them. One that does not answer has none.
func (who *identity) roots(ctx context.Context, request mcp.CallToolRequest, client clientInfo) []string {
	const timeout = 2 * time.Second
	if !client.hasRoots {
		return nil
	}
	if server.IsModernRequest(ctx) {
		return rootNames(server.RootsResponse(request.Params.InputResponses, rootsInput))
	}
	if known := who.knownRoots.Load(); known != nil {
		return *known
	}
	requestCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeout)
	defer cancel()
	listed, _ := server.ServerFromContext(ctx).RequestRoots(requestCtx, mcp.ListRootsRequest{})
	names := rootNames(listed)
	who.knownRoots.Store(&names)
	return names
}

func rootNames(listed *mcp.ListRootsResult) []string {
	if listed == nil {
		return nil
	}
	names := make([]string, len(listed.Roots))
	for i, root := range listed.Roots {
		names[i] = root.URI
	}
	return names
}

// workspaceFolders are those that Cursor lists in its servers' environment. Any other host has only inherited the variable.
func (who *identity) workspaceFolders(client clientInfo) []string {
	if !strings.HasPrefix(caller.Name(client.name), "cursor") {
		return nil
	}
	list := who.process.Getenv("WORKSPACE_FOLDER_PATHS")
	parts := strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ';' })
	return append([]string{list}, parts...) // one folder may have a comma in its name
}

// sessionFolder is the work tree in which hooks have seen the session that a call names, or "".
func (who *identity) sessionFolder(request mcp.CallToolRequest, client clientInfo) string {
	id := client.session
	if id == "" {
		id = caller.Handle(gjson.GetBytes(request.Params.RawArguments, "session").Str)
	}
	places := who.engine.Projects.Places
	if id == "" || !places.HasRegistry() {
		return ""
	}
	net, err := places.Network()
	if err != nil {
		return ""
	}
	session, _, _ := net.Session(id) // without one, the reply says that there is no project
	return session.Worktree
}

// inProject is also true where git fails, so that the call reports that and does not land elsewhere.
// A yes is kept, to spare later calls the search.
func (who *identity) inProject(ctx context.Context, dir string) bool {
	if _, known := who.projectDirs.Load(dir); known {
		return true
	}
	place, err := who.engine.Projects.Places.Locate(context.WithoutCancel(ctx), dir)
	if place.Root != "" {
		who.projectDirs.Store(dir, true)
		return true
	}
	return err != nil && !errors.Is(err, fs.ErrNotExist)
}
