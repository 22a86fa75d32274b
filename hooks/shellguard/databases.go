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

func (sh shell) harmDatabases(name string, args []string, stdin string) {
	if among(name, "docker docker-compose podman kubectl") && slices.Contains(args, "exec") {
		if at := slices.IndexFunc(args, func(arg string) bool { return among(arg, databaseClients) }); at >= 0 {
			name, args = args[at], args[at+1:]
		}
	}
	if !among(name, databaseClients) {
		return
	}
	drops := func(sql string) bool {
		return strings.Contains(strings.ToLower(sql), "drop") && dropDatabase().MatchString(sqlStrings().ReplaceAllString(sql, ""))
	}
	if name == "dropdb" && len(sorted(args).operands) > 0 || name == "mysqladmin" && slices.Contains(args, "drop") ||
		drops(stdin) || slices.ContainsFunc(args, drops) {
		sh.deny("it would drop a database")
	}
}
