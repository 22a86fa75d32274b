version: "2"

run:
  build-tags: [sqlite_fts5, dist, faults, hosts, models, release, web, wine]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
  exclusions:
    presets: [comments, std-error-handling]
  settings:
    depguard:
      # Each rule denies all of this module, then allows what its packages may import. A path
      # covers those below it, unless it ends in $. Only cmd/internal/cli may import anything.
      rules:
        main:
          list-mode: lax
          files: ["${base-path}/cmd/mesh/*.go", "!$test"]
          allow: [mesh/cmd/internal/cli]
          deny: &module [{ pkg: mesh/, desc: "imports go one way, as .golangci.yml lays out" }]
        web:
          list-mode: lax
          files: ["${base-path}/cmd/internal/web/**"]
          allow: [mesh/cmd/internal/web, mesh/cmd/internal/health, mesh/cmd/internal/setup, mesh/cmd/internal/words, mesh/engine, mesh/mcp]
          deny: *module
        health:
          list-mode: lax
          files: ["${base-path}/cmd/internal/health/**"]
          allow: [mesh/cmd/internal/setup, mesh/cmd/internal/words, mesh/engine, mesh/installer, mesh/watcher]
          deny: *module
        setup:
          list-mode: lax
          files: ["${base-path}/cmd/internal/setup/**"]
          allow: [mesh/cmd/internal/words, mesh/engine, mesh/installer, mesh/watcher]
          deny: *module
        words:
          list-mode: lax
          files: ["${base-path}/cmd/internal/words/**"]
          allow: [mesh/engine]
          deny: *module
        through-the-binary:
          list-mode: lax
          files: ["${base-path}/cmd/{meshbench,meshdemo,disttest,hosttest,webtest,internal/browser,internal/scratch}/*.go"]
          allow: [mesh/cmd/internal/browser, mesh/cmd/internal/scratch]
          deny: *module
        mcp:
          list-mode: lax
          files: ["${base-path}/mcp/**"]
          allow: [mesh/mcp, mesh/engine]
          deny: *module
        watcher:
          list-mode: lax
          files: ["${base-path}/watcher/**"]
          allow: [mesh/watcher, mesh/engine, mesh/capture, mesh/installer]
          deny: *module
        hooks:
          list-mode: lax
          files: ["${base-path}/hooks/**"]
          allow: [mesh/hooks, mesh/engine, mesh/capture, mesh/installer/host]
          deny: *module
        capture:
          list-mode: lax
          files: ["${base-path}/capture/**"]
          allow: [mesh/capture, mesh/engine]
          deny: *module
        installer:
          list-mode: lax
          files: ["${base-path}/installer/**"]
          allow: [mesh/installer, mesh/engine]
          deny: *module
        engine:
          list-mode: lax
          files: ["${base-path}/engine/**"]
          allow: [mesh/engine, mesh/capture/commits]
          deny: *module
        # Inside the engine, each layer imports only those below it: operations, views, the project, domains, leaves.
        operations:
          files: ["${base-path}/engine/ops/**", "!$test"]
          deny:
            - { pkg: mesh/engine$, desc: &operations an area's operations import neither the engine's root nor each other }
            - { pkg: mesh/engine/ops, desc: *operations }
        views-and-project:
          files: ["${base-path}/engine/{archive,brief,changelog,network/discover,project,team}/**", "${base-path}/capture/commits/**", "!$test"]
          deny:
            - { pkg: mesh/engine$, desc: &view "a view imports only the project, domains and leaves" }
            - { pkg: mesh/engine/ops, desc: *view }
            - { pkg: mesh/engine/archive$, desc: *view }
            - { pkg: mesh/engine/brief$, desc: *view }
            - { pkg: mesh/engine/changelog$, desc: *view }
            - { pkg: mesh/engine/team$, desc: *view }
        domains-and-leaves:
          list-mode: lax
          files: ["${base-path}/engine/*/**", "!${base-path}/engine/{archive,brief,changelog,network/discover,ops,project,team}/**", "!$test"]
          allow:
            - mesh/engine/anchor
            - mesh/engine/audit
            - mesh/engine/caller
            - mesh/engine/choice
            - mesh/engine/cmdline
            - mesh/engine/code/
            - mesh/engine/concurrent
            - mesh/engine/config
            - mesh/engine/embed
            - mesh/engine/failure
            - mesh/engine/field
            - mesh/engine/git
            - mesh/engine/guard
            - mesh/engine/internal/blank
            - mesh/engine/internal/erasure
            - mesh/engine/internal/store
            - mesh/engine/lazy
            - mesh/engine/lexicon
            - mesh/engine/claim
            - mesh/engine/markdown
            - mesh/engine/rank
            - mesh/engine/registry
            - mesh/engine/rules
            - mesh/engine/secret
            - mesh/engine/socket
            - mesh/engine/standing
            - mesh/engine/stamp
            - mesh/engine/tally
            - mesh/engine/identifier
            - mesh/engine/topic
            - mesh/engine/when
            - mesh/engine/truth
          deny: *module

formatters:
  enable: [gofmt]

