package scratch

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Server is a running mesh that serves HTTP, and a client of it.
type Server struct {
	Address string // the first line that it printed
	URL     string // what paths follow
	Token   string
	Client  *http.Client
	Cmd     *exec.Cmd
}

// Serve starts a command that prints its address.
func (w World) Serve(args ...string) (*Server, error) {
	var stderr bytes.Buffer
	cmd := w.Command("mesh", args...)
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		err = cmd.Wait()
		return nil, fmt.Errorf("mesh %s printed no address: %w: %s", strings.Join(args, " "), err, &stderr)
	}
	s := w.Reach(strings.TrimSpace(line))
	s.Cmd = cmd
	return s, nil
}

// Reach is a client of the server at an address. It follows no redirect.
func (w World) Reach(address string) *Server {
	token, _ := os.ReadFile(filepath.Join(w.Home, ".mesh", "auth_token")) // the dashboard has none
	transport := &http.Transport{MaxIdleConnsPerHost: 64}
	noRedirects := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	s := &Server{
		Address: address,
		URL:     address,
		Token:   strings.TrimSpace(string(token)),
		Client:  &http.Client{Transport: transport, CheckRedirect: noRedirects},
	}
	if path, isSocket := strings.CutPrefix(address, "unix:"); isSocket {
		s.URL = "http://localhost"
		transport.DialContext = func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", path)
		}
	}
	return s
}

// Reply is a whole response.
type Reply struct {
	Status int
	Header http.Header
	Body   string
}

// Ask sends a request such as "POST /recall", with the token. A header is "Name: value"; without a value it is left out.
func (s *Server) Ask(ctx context.Context, route, body string, headers ...string) (Reply, error) {
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(ctx, method, s.URL+path, strings.NewReader(body))
	if err != nil {
		return Reply{}, err
	}
	setHeader(request, "Authorization: Bearer "+s.Token)
	setHeader(request, "Content-Type: application/json")
	for _, header := range headers {
		setHeader(request, header)
	}
	response, err := s.Client.Do(request)
	if err != nil {
		return Reply{}, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return Reply{Status: response.StatusCode, Header: response.Header, Body: string(text)}, err
}

// setHeader also handles the two headers that net/http takes from a request's fields.
func setHeader(request *http.Request, header string) {
	name, value, _ := strings.Cut(header, ": ")
	switch {
	case name == "Host":
		request.Host = value
	case name == "Transfer-Encoding":
		request.ContentLength = -1
	case value == "":
		request.Header.Del(name)
	default:
		request.Header.Set(name, value)
	}
}

// Close interrupts the server, and waits for it to end.
func (s *Server) Close() error {
	if s.Cmd.ProcessState != nil {
		return nil
	}
	s.Client.CloseIdleConnections()
	return errors.Join(s.Cmd.Process.Signal(os.Interrupt), s.Cmd.Wait())
}
