package route

import (
	"path"
	"slices"
	"strings"

	"mesh/engine/code/outline"
)

// addFileRoutes adds the routes that a file has by its path, in Next.js and SvelteKit.
func (f *finder) addFileRoutes() {
	if family(f.file.Language) != "JavaScript" {
		return
	}
	name := "/" + strings.TrimSuffix(f.file.Path, path.Ext(f.file.Path))
	folderPath, isRouteFile := folderRoute(name)
	pagePath, isAPIPage := pageRoute(name)

	for i, def := range f.file.Defs {
		if i == 0 || def.Parent != 0 || def.Kind == outline.Route || def.Kind == outline.Mount {
			continue
		}
		switch {
		case isRouteFile && def.Flags&outline.Public != 0 && httpMethod(def.Name) == def.Name:
			f.add([]string{def.Name}, folderPath, def.Line, def.EndLine, f.definedHandler(int32(i)))
		case isAPIPage && def.Flags&outline.Default != 0:
			f.add(nil, pagePath, def.Line, def.EndLine, f.definedHandler(int32(i)))
		}
	}
}

// folderRoute gives /users for /app/users/route and /routes/users/+server, which export a function for each method.
func folderRoute(file string) (route string, ok bool) {
	var root string
	switch path.Base(file) {
	case "route":
		root = "/app"
	case "+server":
		root = "/routes"
	default:
		return "", false
	}
	at := strings.LastIndex(file, root+"/")
	if at < 0 {
		return "", false
	}

	folders := strings.Split(path.Dir(file[at+len(root):]), "/")
	// A folder such as (admin) only groups files, and is no part of the path.
	folders = slices.DeleteFunc(folders, func(folder string) bool { return strings.HasPrefix(folder, "(") })
	return strings.Join(folders, "/"), true
}

// pageRoute gives /api/users for /pages/api/users, whose default export serves every method.
func pageRoute(file string) (route string, ok bool) {
	_, below, ok := strings.Cut(file, "/pages/api/")
	if !ok {
		return "", false
	}
	return strings.TrimSuffix("/api/"+below, "/index"), true
}
