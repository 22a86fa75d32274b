# Run by `make dist`, which builds bin/meshdist and sets VERSION and QUICK.
version: 2
project_name: mesh

snapshot:
  version_template: "{{ .Env.VERSION }}"

builds:
  - main: ./cmd/mesh
    targets: [linux_amd64, linux_arm64, windows_amd64]
    tags: [sqlite_fts5]
    # Go's own stamp is what `mesh version` reports and the code index is keyed by.
    # A quick build for this machine leaves paths in, so that it shares the objects of `make build`.
    flags:
      - -buildvcs=true
      - -trimpath={{ not (and .Env.QUICK (eq .Os "linux") (eq .Arch "amd64")) }}
    ldflags: [-s -w]
    env: [CGO_ENABLED=1]
    overrides:
      - goos: linux
        goarch: arm64
        goarm64: v8.0
        env: [CGO_ENABLED=1, CC=aarch64-linux-gnu-gcc, &optimise "CGO_CFLAGS={{ if .Env.QUICK }}-O0{{ else }}-O2{{ end }}"]
      - goos: windows
        goarch: amd64
        goamd64: v1
        env: [CGO_ENABLED=1, CC=x86_64-w64-mingw32-gcc, *optimise]
    hooks:
      post:
        - bin/meshdist {{ .Os }} {{ .Arch }} dist/stage/{{ .Os }}_{{ .Arch }}
        - sh -c "gzip -9n dist/stage/{{ .Os }}_{{ .Arch }}/man/*.1"
        # mesh-server is a link, which must not dangle while it is packed. In a zip it is a copy.
        - cp {{ .Path }} dist/stage/{{ .Os }}_{{ .Arch }}/
        - '{{ if eq .Os "windows" }}cp {{ .Path }}{{ else }}ln -s mesh{{ end }} dist/stage/{{ .Os }}_{{ .Arch }}/mesh-server{{ .Ext }}'

archives:
  - wrap_in_directory: true
    format_overrides:
      - { goos: windows, formats: [zip] }
    files:
      - README.md
      - CHANGELOG.md
      - mesh.toml.example
      - docs
      - { src: "dist/stage/{{ .Os }}_{{ .Arch }}/mesh-server*", strip_parent: true }
      - { src: "dist/stage/{{ .Os }}_{{ .Arch }}/*.{so,dll,txt}", strip_parent: true }
      - { src: "dist/stage/{{ .Os }}_{{ .Arch }}/completions/*", dst: completions }
      - { src: "dist/stage/{{ .Os }}_{{ .Arch }}/man/*", dst: man }

nfpms:
  - formats: [deb]
    maintainer: The Mesh project
    section: devel
    description: One memory, task ledger and changelog for all the coding agents on a repository
    dependencies: ["git (>= 1:2.31)", "libc6 (>= 2.34)", libgcc-s1, libstdc++6]
    # The runtime must be beside the binary, and has no place in /usr/bin.
    bindir: /usr/lib/mesh
    contents:
      - { src: "dist/stage/linux_{{ .Arch }}/libonnxruntime.so", dst: /usr/lib/mesh/libonnxruntime.so }
      - { src: ../lib/mesh/mesh, dst: /usr/bin/mesh, type: symlink }
      - { src: ../lib/mesh/mesh, dst: /usr/bin/mesh-server, type: symlink }
      - { src: "dist/stage/linux_{{ .Arch }}/completions/mesh.bash", dst: /usr/share/bash-completion/completions/mesh }
      - { src: "dist/stage/linux_{{ .Arch }}/completions/_mesh", dst: /usr/share/zsh/vendor-completions/_mesh }
      - { src: "dist/stage/linux_{{ .Arch }}/completions/mesh.fish", dst: /usr/share/fish/vendor_completions.d/mesh.fish }
      - { src: "dist/stage/linux_{{ .Arch }}/man/*", dst: /usr/share/man/man1/ }
      - { src: "dist/stage/linux_{{ .Arch }}/THIRD-PARTY-NOTICES.txt", dst: /usr/share/doc/mesh/THIRD-PARTY-NOTICES.txt }
      - { src: README.md, dst: /usr/share/doc/mesh/README.md }
      - { src: mesh.toml.example, dst: /usr/share/doc/mesh/mesh.toml.example }
      - { src: docs, dst: /usr/share/doc/mesh/docs, type: tree }

checksum:
  name_template: checksums.txt

release:
  disable: true
