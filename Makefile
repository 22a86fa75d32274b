# SQLite's driver leaves FTS5 out unless asked.
TAGS := sqlite_fts5
BINDIR ?= $(or $(shell go env GOBIN),$(shell go env GOPATH)/bin)
# The tests and the demo keep their own copy of the model, apart from any real data.
TEST_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/mesh-test
TEST_MODELS ?= $(TEST_CACHE)/models
ALL_MODELS := $(TEST_CACHE)/all-models
TESTFLAGS ?=
GOLANGCI_LINT ?= golangci-lint
GIT ?= git
# A release has the standard library's security fixes, whichever Go is installed.
RELEASE_GO := go1.26.11
GORELEASER_VERSION := 2.11.2
GORELEASER ?= $(TEST_CACHE)/goreleaser-$(GORELEASER_VERSION)/bin/goreleaser
POWERSHELL_VERSION := 7.6.6
POWERSHELL ?= $(TEST_CACHE)/powershell-$(POWERSHELL_VERSION)/bin/pwsh
ZIG_VERSION := 0.15.2
ZIG ?= $(TEST_CACHE)/zig-$(ZIG_VERSION)/bin/zig
ACTIONLINT_VERSION := 1.7.12
ACTIONLINT ?= $(TEST_CACHE)/actionlint-$(ACTIONLINT_VERSION)/bin/actionlint
# The folder with mesh.exe and its runtime.
WINDOWS_BUILD ?= dist/stage/windows_amd64
# The last release, whose binary `make test-release` builds from this repository's history.
RELEASED_COMMIT := 80e51cd22c9f6045cfbe7fbb3bbc0866c0b8e88f
RELEASED := $(TEST_CACHE)/release-$(RELEASED_COMMIT)

# A path as the user typed it, made absolute. Make's own abspath would split it at spaces.
absolute = $(if $(filter ~/%,$(firstword $1)),$(subst ~/,$(HOME)/,$1),$(if $(filter /%,$(firstword $1)),,$(CURDIR)/)$1)
bindir = $(call absolute,$(BINDIR))
# Given a program, a package and a version, it gets the package from conda-forge unless the program is there.
provide = command -v "$1" || micromamba create --quiet --yes --prefix "$(TEST_CACHE)/$2-$3" --channel conda-forge $2=$3

.PHONY: build install dist test-dist test-windows check-macos lint-workflows run model test test-hosts test-web test-git test-models test-release released test-faults soak lint bench bench-peers

build:
	go build -tags $(TAGS) -o bin/ ./cmd/mesh

install:
	GOBIN="$(bindir)" go install -tags $(TAGS) -buildvcs=$(if $(shell git rev-parse HEAD 2>/dev/null),auto,false) ./cmd/mesh
	ln -sf mesh "$(bindir)/mesh-server"

# Archives and .deb packages in dist/, named for the version that Go gives this commit. Nothing is published.
# QUICK=1 is for checks: it uses the installed Go, and does not optimise the C code of other platforms.
dist:
	$(call provide,$(GORELEASER),goreleaser,$(GORELEASER_VERSION))
	go build -tags $(TAGS) -buildvcs=true -o bin/ ./cmd/meshdist
	VERSION="$$(go version -m bin/meshdist | awk '$$1 == "mod" { print substr($$3, 2) }')" \
		SOURCE_DATE_EPOCH="$$(git log -1 --format=%ct)" QUICK="$(QUICK)" $(if $(QUICK),,GOTOOLCHAIN=$(RELEASE_GO)) "$(GORELEASER)" release --snapshot --clean --timeout 1h

ifdef REPO
run: install
	cd "$(call absolute,$(REPO))" && "$(bindir)/mesh" init $(INITFLAGS) && exec "$(bindir)/mesh" watch
else
run: model
	MESH_MODELS="$(TEST_MODELS)" go run ./cmd/meshdemo bin/mesh
endif

model: build
	MESH_HOME="$(TEST_MODELS)/../home" MESH_MODELS="$(TEST_MODELS)" bin/mesh setup --yes

test: model
	MESH_MODELS="$(TEST_MODELS)" go test -tags $(TAGS) -timeout 30m $(TESTFLAGS) ./...

# Real agent CLIs against a scripted model, and real git hook managers.
test-hosts: model
	MESH_MODELS="$(TEST_MODELS)" go test -tags hosts -timeout 30m -count=1 -v $(TESTFLAGS) ./cmd/hosttest -args -cache "$(TEST_CACHE)/npm"

# The dashboard in Chromium and Firefox, and the HTTP API against its OpenAPI document.
test-web: model
	MESH_MODELS="$(TEST_MODELS)" go test -tags web -timeout 30m -count=1 $(TESTFLAGS) ./cmd/webtest -args -cache "$(TEST_CACHE)/npm" $(WEBFLAGS)

# The further models: their download and conversion, their vectors, and a change from one to another.
test-models: model
	mkdir -p "$(ALL_MODELS)" && cp -p "$(TEST_MODELS)"/* "$(ALL_MODELS)"
	for name in granite-english granite-multilingual; do \
		MESH_HOME="$(ALL_MODELS)-home" MESH_MODELS="$(ALL_MODELS)" bin/mesh setup --yes --model $$name || exit; done
	MESH_MODELS="$(ALL_MODELS)" go test -tags $(TAGS),models -count=1 -run 'Granite|Further' $(TESTFLAGS) ./engine/embed ./hooks/lesson ./cmd/mesh

# The repository formats that need git 2.48 or later: GIT names one.
test-git: model
	PATH="$$(dirname "$$(command -v "$(GIT)")"):$$PATH" MESH_MODELS="$(TEST_MODELS)" go test -tags $(TAGS),newgit -count=1 -run 'Shape|Partial|Histories' $(TESTFLAGS) ./cmd/mesh

# Teammates who run the last release, and their upgrades. A shallow clone or a source archive lacks its commit.
test-release: model released
	MESH_MODELS="$(TEST_MODELS)" go test -tags $(TAGS),release -count=1 -run '^TestRelease' $(TESTFLAGS) ./cmd/mesh -args -released "$(RELEASED)/mesh"

released:
	test -x "$(RELEASED)/mesh" || { \
		mkdir -p "$(RELEASED)/source" && \
		git archive --output "$(RELEASED)/source/source.tar" $(RELEASED_COMMIT) && \
		cd "$(RELEASED)/source" && tar -xf source.tar && \
		go build -tags $(TAGS) -buildvcs=false -o mesh ./cmd/mesh && \
		mv mesh .. && cd .. && rm -rf source; }

# The packages, and `make install` from a clone of the last commit, as a user who is not root.
test-dist: dist model
	MESH_MODELS="$(TEST_MODELS)" go test -tags dist -timeout 30m -count=1 $(TESTFLAGS) ./cmd/disttest

# The Windows build of the last `make dist` under Wine, and its hooks in cmd and PowerShell.
test-windows: model
	test -f "$(WINDOWS_BUILD)/mesh.exe" || $(MAKE) dist QUICK=1
	$(call provide,$(POWERSHELL),powershell,$(POWERSHELL_VERSION))
	MESH_MODELS="$(TEST_MODELS)" go test -tags wine -count=1 $(TESTFLAGS) ./cmd/wintest -args -build "$(call absolute,$(WINDOWS_BUILD))" -powershell "$(POWERSHELL)"

# It only compiles and links the macOS build, which nothing on Linux can run.
check-macos:
	$(call provide,$(ZIG),zig,$(ZIG_VERSION))
	.ci/build-macos "$(ZIG)" "$(TEST_CACHE)/macos"

lint-workflows:
	$(call provide,$(ACTIONLINT),actionlint,$(ACTIONLINT_VERSION))
	"$(ACTIONLINT)"

# A full, a read-only and a network disk, and a watch for connections, in namespaces of their own. It needs Linux and strace.
test-faults: model
	MESH_MODELS="$(TEST_MODELS)" go test -tags $(TAGS),faults -count=1 -exec 'unshare --map-root-user --net --mount' -run Isolated $(TESTFLAGS) ./cmd/mesh

# Everything at once, under kill -9. It needs Linux.
soak: model
	MESH_MODELS="$(TEST_MODELS)" go test -tags $(TAGS),faults -timeout 1h -count=1 -v -run Soak ./cmd/mesh -args $(SOAKFLAGS)

lint:
	"$(GOLANGCI_LINT)" run --allow-parallel-runners ./...
	go vet -tags $(TAGS),dist,faults,hosts,models,newgit,release,web,wine ./...

bench: model
	MESH_MODELS="$(TEST_MODELS)" go run ./cmd/meshbench speed --mesh bin/mesh $(BENCHFLAGS)

# Mesh beside other memory servers, which are installed with pip and npm. It needs Linux to cut off their network.
bench-peers: model
	MESH_MODELS="$(TEST_MODELS)" go run ./cmd/meshbench peers --mesh bin/mesh --cache "$(TEST_CACHE)/peers" $(BENCHFLAGS)
