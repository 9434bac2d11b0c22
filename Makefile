GOLANGCI_LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
ACTIONLINT := github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
PEERS := just-bash@3.6.0 @everruns/bashkit@0.18.2
STARTS_A_PROGRAM := TestBridged|TestABridged|TestAFailingServer|TestEmbeddingFromAnotherGoModule
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
FUZZTIME ?= 3m
PACKAGES ?= ./...
CASES ?= */*
CASE_FILES = $(wildcard internal/dev/conformance/testdata/cases/$(CASES).txt)

.PHONY: build test race lint cross wasm wasm-check addons test-addons compat replay native fuzz bench stress soak test-windows test-arm64 dist audit

build:
	CGO_ENABLED=0 go build -o leash ./cmd/leash

test:
	go test ./...

race:
	go test -race -timeout 30m ./...

lint:
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	go vet ./...
	GOOS=wasip1 GOARCH=wasm go vet ./tools/...
	go vet -tags native ./tools/...
	go run $(GOLANGCI_LINT) run
	go run $(ACTIONLINT)

cross:
	for target in darwin/amd64 darwin/arm64 windows/amd64; do \
		GOOS=$${target%/*} GOARCH=$${target#*/} go vet ./... && \
		GOOS=$${target%/*} GOARCH=$${target#*/} go build -o /dev/null ./cmd/leash || exit 1; \
	done

# Rebuilds the stale modules, or those among MODULES.
wasm:
	go run ./wasmbin/internal/builder $(MODULES)

# Builds dist/addons/*.zip on Debian: all of them, or those among ADDONS.
addons:
	wasmbin/addons/build $(ADDONS)

test-addons:
	LEASH_TEST_ADDONS='$(CURDIR)/dist/addons' go test -count=1 $(TESTFLAGS) -run '^TestAddOn' ./engine ./cmd/leash

wasm-check:
	go run ./wasmbin/internal/builder -check

compat:
	.ci/compat

# Replays the recorded cases under real bash and the GNU tools.
replay:
	go run ./internal/dev/conformance/oracle $(CASE_FILES)

# Replays them with leash's commands as ordinary Go programs, and writes their coverage. The shell is
# real bash there, so its own cases are left out.
native:
	go run ./internal/dev/conformance/oracle -native .cache/native $(filter-out internal/dev/conformance/testdata/cases/shell/%,$(CASE_FILES))
	go tool covdata textfmt -i .cache/native/coverage -o .cache/native/cover.out
	@go tool cover -func .cache/native/cover.out | tail -n 1

# Runs each fuzz target in PACKAGES for FUZZTIME. Shrinking a large input would otherwise take all of it.
fuzz:
	for package in $$(go list $(PACKAGES)); do \
		for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
			go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 2s $$package || exit 1; \
		done; \
	done

bench: build
	-test -d .cache/peers/node_modules || npm install --silent --ignore-scripts --prefix .cache/peers $(PEERS)
	LEASH_ADDON_DIR='$(CURDIR)/dist/addons' go run ./internal/dev/bench -only '$(ONLY)'
	go test -run '^$$' -bench IdleSandbox -benchtime 1x ./engine

stress: build
	go run ./internal/dev/bench -stress -only '$(ONLY)'

soak:
	go test -run '^$$' -bench Soak -benchtime 1x -timeout 30m ./engine

test-windows:
	.ci/wine $(PACKAGES)

# A program under qemu cannot start another arm64 program, so the tests that do are left out.
test-arm64:
	GOARCH=arm64 go test -timeout 60m -exec qemu-aarch64-static -skip '$(STARTS_A_PROGRAM)' $$(go list $(PACKAGES) | grep -v /cmd/leash$$)

dist: addons
	go run ./internal/dev/dist -version '$(VERSION)'

audit:
	go run ./cmd/audit-bot
