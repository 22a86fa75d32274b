package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// The peers all embed with this model, in full precision. Some would fetch their copy from elsewhere.
const (
	peerModel      = "sentence-transformers/all-MiniLM-L6-v2/resolve/main"
	peerModelFiles = "onnx/model.onnx tokenizer.json tokenizer_config.json special_tokens_map.json config.json vocab.txt"
)

// install is the only step that uses the network, and the user's own environment.
func (c *peerBench) install(ctx context.Context) error {
	others := slices.DeleteFunc(slices.Clone(c.servers), peer.isMesh)
	if len(others) == 0 {
		return nil
	}
	for _, p := range others {
		if err := c.installPeer(ctx, p); err != nil {
			return err
		}
	}
	return c.installModel(ctx)
}

func (c *peerBench) installPeer(ctx context.Context, p peer) error {
	dir := filepath.Join(c.cache, p.folder())
	marker := filepath.Join(dir, "installed")
	if exists(marker) {
		return nil
	}
	fmt.Fprintf(c.progress, "Installing %s in %s.\n", p.name, dir)
	for _, step := range p.installation(dir, c.python) {
		out, err := exec.CommandContext(ctx, step[0], step[1:]...).CombinedOutput()
		if err != nil {
			return fmt.Errorf("%s: %w: %s", strings.Join(step, " "), err, out)
		}
	}
	return os.WriteFile(marker, nil, 0o644)
}

func (c *peerBench) installModel(ctx context.Context) error {
	endpoint := strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
	for file := range strings.FieldsSeq(peerModelFiles) {
		path := filepath.Join(c.cache, "model", filepath.Base(file))
		if exists(path) {
			continue
		}
		if err := download(ctx, endpoint+"/"+peerModel+"/"+file, path); err != nil {
			return err
		}
	}
	return nil
}

func (p peer) installation(dir, python string) [][]string {
	if p.npm != "" {
		return [][]string{{
			"npm",
			"install",
			"--prefix",
			dir,
			"--no-audit",
			"--no-fund",
			"--ignore-scripts",
			p.npm + "@" + p.version,
		}}
	}
	return [][]string{
		{python, "-m", "venv", "--clear", dir},
		append([]string{filepath.Join(dir, "bin", "pip"), "install", p.pip[0] + "==" + p.version}, p.pip[1:]...),
	}
}

// programs is the folder in which the installation put the peer's commands.
func (p peer) programs(cache string) string {
	if p.npm != "" {
		return filepath.Join(cache, p.folder(), "node_modules", ".bin")
	}
	return filepath.Join(cache, p.folder(), "bin")
}

func download(ctx context.Context, url, path string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s: set HF_ENDPOINT to a mirror that has it", url, response.Status)
	}
	data, err := io.ReadAll(response.Body)
	if err != nil {
		return fmt.Errorf("downloading %s: %w", url, err)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(path+".part", data, 0o644); err != nil {
		return err
	}
	return os.Rename(path+".part", path)
}
