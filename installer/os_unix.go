//go:build !windows

package installer

import "io/fs"

const programSuffix = ""

func runnable(info fs.FileInfo) bool { return info != nil && info.Mode()&0o100 != 0 }

func shortPath(path string) string { return path }
