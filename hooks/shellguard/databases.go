package shellguard

import (
	"slices"
	"strings"

	"mesh/engine/lazy"
)

const databaseClients = "psql pgcli mysql mycli mariadb sqlcmd clickhouse-client cockroach mongo mongosh dropdb mysqladmin"

var (
	sqlStrings   = lazy.Regexp(`'[^']*'|(?m)--\s.*$`)
	dropDatabase = lazy.Regexp(`(?i)(?:^|;|^-\w|^--\w+=)\s*drop\s+database\s|\.dropDatabase\(`)
)

// checkDatabases denies a database client that would drop a database, also inside a container.
func (sh shell) checkDatabases(name string, args []string, stdin string) {
	if oneOf(name, "docker docker-compose podman kubectl") && slices.Contains(args, "exec") {
		at := slices.IndexFunc(args, func(arg string) bool { return oneOf(arg, databaseClients) })
		if at >= 0 {
			name = args[at]
			args = args[at+1:]
		}
	}
	if !oneOf(name, databaseClients) {
		return
	}

	switch {
	case name == "dropdb" && len(parseArgs(args).operands) > 0,
		name == "mysqladmin" && slices.Contains(args, "drop"),
		dropsDatabase(stdin),
		slices.ContainsFunc(args, dropsDatabase):
		sh.deny("it would drop a database")
	}
}

// dropsDatabase looks for the statement outside strings and comments.
func dropsDatabase(sql string) bool {
	if !strings.Contains(strings.ToLower(sql), "drop") {
		return false // without compiling the patterns
	}
	return dropDatabase().MatchString(sqlStrings().ReplaceAllString(sql, ""))
}
