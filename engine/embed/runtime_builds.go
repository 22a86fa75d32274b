package embed

const runtimeVersion = "1.23.2"

// npmPin is the npm package that has the runtime for every platform.
func npmPin() pin {
	return pin{
		name:   "onnxruntime-node@" + runtimeVersion,
		size:   97_000_000,
		sha256: "fe70e8de46560c57c2dfb7170770da32dbb21684504a5c904346c44a56e154f2",
	}
}

// A build is ONNX Runtime for one platform.
type build struct {
	inNPM     string // how the library's path ends in the npm package
	inRelease string // and in the release archive
	release   pin
}

func buildFor(goos, goarch string) (build, bool) {
	const (
		so    = "/lib/libonnxruntime.so." + runtimeVersion
		dylib = "/libonnxruntime." + runtimeVersion + ".dylib"
		dll   = "/onnxruntime.dll"
	)
	release := func(platform, ext string, megabytes int64, sum string) pin {
		return pin{"onnxruntime-" + platform + "-" + runtimeVersion + ext, megabytes * 1e6, sum}
	}
	builds := map[string]build{
		"linux/amd64": {
			inNPM:     "/linux/x64/libonnxruntime.so.1",
			inRelease: so,
			release:   release("linux-x64", ".tgz", 8, "1fa4dcaef22f6f7d5cd81b28c2800414350c10116f5fdd46a2160082551c5f9b"),
		},
		"linux/arm64": {
			inNPM:     "/linux/arm64/libonnxruntime.so.1",
			inRelease: so,
			release:   release("linux-aarch64", ".tgz", 7, "7c63c73560ed76b1fac6cff8204ffe34fe180e70d6582b5332ec094810241e5c"),
		},
		"darwin/amd64": {
			inNPM:     "/darwin/x64" + dylib,
			inRelease: "/lib" + dylib,
			release:   release("osx-x86_64", ".tgz", 12, "d10359e16347b57d9959f7e80a225a5b4a66ed7d7e007274a15cae86836485a6"),
		},
		"darwin/arm64": {
			inNPM:     "/darwin/arm64" + dylib,
			inRelease: "/lib" + dylib,
			release:   release("osx-arm64", ".tgz", 10, "b4d513ab2b26f088c66891dbbc1408166708773d7cc4163de7bdca0e9bbb7856"),
		},
		"windows/amd64": {
			inNPM:     "/win32/x64" + dll,
			inRelease: "/lib" + dll,
			release:   release("win-x64", ".zip", 78, "0b38df9af21834e41e73d602d90db5cb06dbd1ca618948b8f1d66d607ac9f3cd"),
		},
		"windows/arm64": {
			inNPM:     "/win32/arm64" + dll,
			inRelease: "/lib" + dll,
			release:   release("win-arm64", ".zip", 79, "1cfe88b6435df3b5fb0e9f6bd7d6f5df1e887b6174de7f6e2a47bab956f3f168"),
		},
	}
	b, ok := builds[goos+"/"+goarch]
	return b, ok
}
