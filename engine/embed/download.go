package embed

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const (
	maxDownloadSize = 256 << 20
	downloadChunk   = 64 << 10
	stallTimeout    = time.Minute
)

// A fetcher returns a download's bytes, unverified. It may use the staging folder.
type fetcher func(ctx context.Context, staging string, progress func(done, total int64)) ([]byte, error)

// overHTTP fetches the first of urls that the server does not refuse.
func overHTTP(size int64, urls ...string) fetcher {
	return func(ctx context.Context, _ string, progress func(done, total int64)) ([]byte, error) {
		ctx, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)
		stall := time.AfterFunc(stallTimeout, func() { cancel(errors.New("nothing arrived for a minute")) })
		defer stall.Stop()

		response, err := getFirst(ctx, urls)
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		total := cmp.Or(max(response.ContentLength, 0), size)
		var data bytes.Buffer
		data.Grow(int(size) + downloadChunk) // growing by doubling would take twice the memory
		for data.Len() < maxDownloadSize {
			progress(int64(data.Len()), total)
			stall.Reset(stallTimeout)
			_, err := io.CopyN(&data, response.Body, downloadChunk)
			if errors.Is(err, io.EOF) {
				return data.Bytes(), nil
			}
			if err != nil {
				return nil, fmt.Errorf("the download was cut off after %d of %d bytes (%w)", data.Len(), total, err)
			}
		}
		return nil, errors.New("the download is far larger than expected")
	}
}

func getFirst(ctx context.Context, urls []string) (*http.Response, error) {
	var status string
	for _, address := range urls {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
		if err != nil {
			return nil, withoutURL(err)
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return nil, withoutURL(err)
		}
		if response.StatusCode == http.StatusOK {
			return response, nil
		}
		response.Body.Close()
		status = response.Status
	}
	return nil, fmt.Errorf("the server answered %s", status)
}

// withoutURL drops the address from an error, since it may hold a password.
func withoutURL(err error) error {
	if e, ok := errors.AsType[*url.Error](err); ok {
		return e.Err
	}
	return err
}

// redact hides a mirror's password.
func redact(address string) string {
	if u, err := url.Parse(address); err == nil {
		return u.Redacted()
	}
	return address
}

// throughNPM fetches a package with the user's registry settings. It runs no script.
func throughNPM(npm string, p pin) fetcher {
	return func(ctx context.Context, staging string, progress func(done, total int64)) ([]byte, error) {
		// Without this, npm looks in the folders above for a project and obeys its .npmrc.
		if err := os.WriteFile(filepath.Join(staging, "package.json"), []byte("{}"), 0o600); err != nil {
			return nil, err
		}
		progress(0, p.size)
		cmd := exec.CommandContext(ctx, npm, "pack", p.name, "--ignore-scripts", "--loglevel=error", "--update-notifier=false")
		cmd.Dir = staging
		cmd.WaitDelay = time.Second
		output, err := cmd.CombinedOutput()
		if err != nil {
			first, _, _ := strings.Cut(strings.TrimSpace(string(output)), "\n")
			return nil, fmt.Errorf("npm failed (%s)", cmp.Or(oneLine(first), err.Error()))
		}
		return os.ReadFile(filepath.Join(staging, strings.Replace(p.name, "@", "-", 1)+".tgz"))
	}
}

// extract returns the file whose path ends in member, from a zip or a gzipped tar.
func extract(archive []byte, member string) ([]byte, error) {
	if bytes.HasPrefix(archive, []byte("PK")) {
		return extractFromZip(archive, member)
	}
	return extractFromTar(archive, member)
}

func extractFromZip(archive []byte, member string) ([]byte, error) {
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return nil, err
	}
	for _, file := range files.File {
		if strings.HasSuffix(file.Name, member) {
			return fs.ReadFile(files, file.Name)
		}
	}
	return nil, fmt.Errorf("the archive has no %s", member)
}

func extractFromTar(archive []byte, member string) ([]byte, error) {
	stream, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return nil, err
	}
	files := tar.NewReader(stream)
	for {
		file, err := files.Next()
		if errors.Is(err, io.EOF) {
			return nil, fmt.Errorf("the archive has no %s", member)
		}
		if err != nil {
			return nil, err
		}
		if file.Typeflag == tar.TypeReg && strings.HasSuffix(file.Name, member) {
			return io.ReadAll(files)
		}
	}
}
