package cli

import (
	"context"
	"errors"
	"net"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/web"
)

const loopback = "127.0.0.1"

func (a *app) httpCommand() *cobra.Command {
	var host, socket string
	var port int
	cmd := &cobra.Command{
		Use:   "http",
		Short: "Serve the HTTP API, its OpenAPI document, and MCP at /mcp",
		Example: `  mesh http
  mesh http --socket ~/.mesh/api.sock
  mesh http token --rotate`,
		Args: noArgs,
		RunE: a.action(func(ctx context.Context, _ []string) error {
			ctx, stop := untilInterrupted(ctx)
			defer stop()
			listener, err := a.listen(host, port, socket)
			if err != nil {
				return err
			}
			a.printf("%s\n", web.Address(listener))
			a.say("The API runs until you press Ctrl-C. Its token is in %s.", web.TokenIn(a.engine.Settings.Home))
			a.engine.Projects.Indexes.LongLived = true
			api := web.NewAPI(ctx, a.engine, a.caller, a.mcpProcess(a.sidecarStarter(ctx)))
			defer api.Close()
			return web.Serve(ctx, listener, api)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&host, "host", loopback, "any but a loopback address needs MESH_ALLOWED_HOSTS")
	flags.IntVar(&port, "port", 7701, "0 takes any that is free")
	flags.StringVar(&socket, "socket", "", "listen on this Unix socket, and on no port")
	cmd.MarkFlagsMutuallyExclusive("socket", "host")
	cmd.MarkFlagsMutuallyExclusive("socket", "port")
	cmd.AddCommand(a.tokenCommand())
	return cmd
}

// listen creates the token before it opens the port, so that a client that sees the address can read the token.
func (a *app) listen(host string, port int, socket string) (net.Listener, error) {
	if _, err := web.TokenIn(a.engine.Settings.Home).Ensure(); err != nil {
		return nil, err
	}
	if socket != "" {
		return web.ListenUnix(socket)
	}
	return web.Listen(host, port, a.engine.Settings.AllowedHosts)
}

// tokenReply is the reply of `mesh http token`.
type tokenReply struct {
	Token string `json:"token"`
}

func (a *app) tokenCommand() *cobra.Command {
	var rotate bool
	cmd := &cobra.Command{
		Use:   "token",
		Short: "Print the API's token",
		Args:  noArgs,
		RunE: a.action(func(context.Context, []string) error {
			if a.caller.IsAgent() { // with it, an agent could call a person's server as that person
				return errors.New("the API's token is not shown to agents, nor changed by them: ask the user to run this")
			}
			file := web.TokenIn(a.engine.Settings.Home)
			get := file.Ensure
			if rotate {
				get = file.Rotate
			}
			token, err := get()
			if err != nil {
				return err
			}
			return a.print(tokenReply{Token: token}, func() { a.printf("%s\n", token) })
		}),
	}
	cmd.Flags().BoolVar(&rotate, "rotate", false, "make a new one first; running servers refuse the old one at once")
	return cmd
}
