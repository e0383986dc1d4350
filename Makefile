GOLANGCI_VERSION := 2.15.0
GOLANGCI := bin/golangci-lint
WIDGETS := testdata/widgets/node_modules/.package-lock.json
JS_LINTERS := scripts/lint/node_modules/.package-lock.json
# Go leaves testdata out of ./...
PACKAGES := ./... ./testdata/tasks ./testdata/tasks/try ./testdata/widgets ./testdata/widgets/serve

# The tests that work other people's libraries or Playwright, or sweep over many seeded cases.
LONG := EachLibrary|SurveyJS|AGGrid|UnderPlaywright|FinishEachTask|ASampleOfMutations|WhatTheFirstSitesStored|AStopAtAnyStage
# The packages whose tests run whole jobs, commands and the window. They are left to test-long, apart from a few.
JOBS := cmd/fovea agent/fill agent/explore
FEW := Imports|Help|EveryLink|ARunPrints|TestRecordsAndThen|AReleasedFillResumes

# The systems that dist builds for.
TARGETS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

.PHONY: build dist demo test test-long race widgets lint lint-js bench live

build:
	@sh scripts/setup.sh go
	CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o bin/ ./cmd/fovea

dist:
	@sh scripts/setup.sh go
	sh scripts/dist.sh $(TARGETS)

demo:
	@sh scripts/setup.sh demo
	@$(MAKE) --no-print-directory build
	bin/fovea demo

# Most packages start real Chromes. Two at a time fill each other's waits; more starve a small machine.
# The slowest go first, and lint does the vetting.
test: widgets
	@sh scripts/setup.sh test
	go test -p 2 -vet=off -timeout 10m -skip '$(LONG)' ./browser $$(go list ./... | grep -v $(foreach job,$(JOBS),-e '/fovea/$(job)$$'))
	go test -vet=off -timeout 10m -run '$(FEW)' ./cmd/fovea

test-long: widgets
	@sh scripts/setup.sh test
	go test -p 2 -vet=off -timeout 20m $(addprefix ./,$(JOBS))
	go test -p 2 -vet=off -timeout 10m -run '$(LONG)' ./browser ./agent ./cmd/bench/...

# The race detector is too slow for every test, so it gets those in which goroutines meet.
race:
	@sh scripts/setup.sh test
	go test -race -p 1 -vet=off -timeout 10m -run 'Workers|Pool|Permit|Together|SideBySide|ShareABudget' ./browser ./agent/...

widgets: $(WIDGETS)

$(WIDGETS) $(JS_LINTERS): %/node_modules/.package-lock.json: %/package-lock.json
	@sh scripts/setup.sh npm
	cd $* && npm ci --ignore-scripts --no-audit --no-fund

lint: lint-js
	@sh scripts/setup.sh go
	@unformatted=$$("$$(go env GOROOT)/bin/gofmt" -l .) && test -z "$$unformatted" || \
		{ echo "Run gofmt -w on:" $$unformatted; exit 1; }
	for os in linux windows darwin; do CGO_ENABLED=0 GOOS=$$os go vet $(PACKAGES) || exit 1; done
	@$(GOLANGCI) version --short 2>/dev/null | grep -qxF $(GOLANGCI_VERSION) || { \
		echo "Building golangci-lint $(GOLANGCI_VERSION) into bin/"; \
		GOBIN="$(CURDIR)/bin" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_VERSION); }
	$(GOLANGCI) run --allow-parallel-runners $(PACKAGES)

lint-js: $(JS_LINTERS)
	node scripts/lint/lint.js

bench: build
	go run ./cmd/bench

# Asks real models, and so costs money. Run it before a release.
live: build
	sh scripts/live.sh bin/fovea
