# SQLite's driver leaves FTS5 out unless asked.
TAGS := sqlite_fts5
BINDIR ?= $(or $(shell go env GOBIN),$(shell go env GOPATH)/bin)
# The tests and the demo keep their own copy of the model, apart from any real data.
TEST_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/mesh-test
TEST_MODELS ?= $(TEST_CACHE)/models
TESTFLAGS ?=
GOLANGCI_LINT ?= golangci-lint
GIT ?= git

# A path as the user typed it, made absolute. Make's own abspath would split it at spaces.
absolute = $(if $(filter ~/%,$(firstword $1)),$(subst ~/,$(HOME)/,$1),$(if $(filter /%,$(firstword $1)),,$(CURDIR)/)$1)
bindir = $(call absolute,$(BINDIR))

.PHONY: build install run model test test-hosts test-web test-git lint bench

build:
	go build -tags $(TAGS) -o bin/ ./cmd/mesh

install:
	GOBIN="$(bindir)" go install -tags $(TAGS) ./cmd/mesh
	ln -sf mesh "$(bindir)/mesh-server"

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

# The dashboard in Chromium, and the HTTP API against its OpenAPI document.
test-web: model
	MESH_MODELS="$(TEST_MODELS)" go test -tags web -timeout 30m -count=1 $(TESTFLAGS) ./cmd/webtest -args -cache "$(TEST_CACHE)/npm" $(WEBFLAGS)

# The repository formats that need git 2.48 or later: GIT names one.
test-git: model
	PATH="$$(dirname "$$(command -v "$(GIT)")"):$$PATH" MESH_MODELS="$(TEST_MODELS)" go test -tags $(TAGS),newgit -count=1 -run 'Shape|Partial|Histories' $(TESTFLAGS) ./cmd/mesh

lint:
	"$(GOLANGCI_LINT)" run --allow-parallel-runners ./...
	go vet -tags $(TAGS),hosts,newgit,web ./...

bench: model
	MESH_MODELS="$(TEST_MODELS)" go run ./cmd/meshbench speed --mesh bin/mesh $(BENCHFLAGS)
