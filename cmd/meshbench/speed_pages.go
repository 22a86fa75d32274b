package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"regexp"
	"strings"
)

// pageRows time the dashboard. The first row follows its navigation, so that no page is left out.
func pageRows() []row {
	pages := []string{
		"overview", "memories", "memories?sort=most_used", "memories?type=fact&size=100", "memories?stale=1",
		"review", "tasks", "tasks?q=the", "changelog", "changelog?since=365d",
		"code", "agents", "mail", "patterns", "audit",
	}
	rows := []row{{"dashboard: slowest page", "ms", "50", onDashboard(slowestPage)}}
	for _, page := range pages {
		timePage := func(b *bench, v visitor) ([]float64, error) { return v.time(b, page) }
		rows = append(rows, row{"dashboard: " + page, "ms", "50", onDashboard(timePage)})
	}
	return rows
}

var navigationLink = regexp.MustCompile(`href="([^"]+)" data-key="g `)

// visitor is a browser that was admitted, and is on the first page.
type visitor struct {
	ctx    context.Context
	client *http.Client
	at     *url.URL
	html   string
}

func onDashboard(work func(*bench, visitor) ([]float64, error)) measure {
	return func(ctx context.Context, b *bench) (_ []float64, err error) {
		server := b.Command("mesh", "dashboard", "--port", "0", "--no-browser")
		stdout, err := server.StdoutPipe()
		if err != nil {
			return nil, err
		}
		if err := server.Start(); err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, server.Process.Signal(os.Interrupt), server.Wait()) }()
		link, err := bufio.NewReader(stdout).ReadString('\n')
		if err != nil {
			return nil, err
		}
		jar, _ := cookiejar.New(nil) // it never fails
		browser := visitor{ctx: ctx, client: &http.Client{Jar: jar}, at: &url.URL{}}
		v, err := browser.follow(strings.TrimSpace(link))
		if err != nil {
			return nil, err
		}
		return work(b, v)
	}
}

func (v visitor) follow(link string) (visitor, error) {
	address, err := v.at.Parse(link)
	if err != nil {
		return v, err
	}
	request, err := http.NewRequestWithContext(v.ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return v, err
	}
	response, err := v.client.Do(request)
	if err != nil {
		return v, err
	}
	defer response.Body.Close()
	html, err := io.ReadAll(response.Body)
	if err != nil {
		return v, err
	}
	if response.StatusCode != http.StatusOK {
		return v, fmt.Errorf("%s answered %s", address.Path, response.Status)
	}
	v.at = response.Request.URL
	v.html = string(html)
	return v, nil
}

func (v visitor) time(b *bench, link string) ([]float64, error) {
	return b.sample(func() (float64, error) {
		return milliseconds(func() error {
			_, err := v.follow(link)
			return err
		})
	})
}

func slowestPage(b *bench, v visitor) ([]float64, error) {
	var slowest []float64
	for _, link := range navigationLink.FindAllStringSubmatch(v.html, -1) {
		samples, err := v.time(b, link[1])
		if err != nil {
			return nil, err
		}
		if slowest == nil || upperMedian(samples) > upperMedian(slowest) {
			slowest = samples
		}
	}
	return slowest, expect(slowest != nil, "a navigation", v.at)
}
