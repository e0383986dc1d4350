# Makes the same files as "make dist", and publishes them as a GitHub release.
version: 2

project_name: fovea

before:
  hooks:
    - sh scripts/licenses.sh bin/THIRD_PARTY_LICENSES
    - rm -rf bin/manual
    - sh scripts/manual.sh bin/manual

builds:
  - main: ./cmd/fovea
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    # --version prints the tag that -buildvcs stamps.
    flags: [-buildvcs=true, -trimpath]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"
    hooks:
      post:
        - sh scripts/check-size.sh "{{ .Path }}"

archives:
  - name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - src: bin/manual
        dst: .
      - src: bin/THIRD_PARTY_LICENSES
        strip_parent: true

checksum:
  name_template: checksums.txt

release:
  prerelease: auto
