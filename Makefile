GOLANGCI_LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

.PHONY: build test lint wasm wasm-check replay

build:
	go build -o leash ./cmd/leash

test:
	go test ./...

lint:
	test -z "$$(gofmt -l . | tee /dev/stderr)"
	go vet ./...
	GOOS=wasip1 GOARCH=wasm go vet ./tools/...
	go run $(GOLANGCI_LINT) run

# Rebuilds the stale modules, or those among MODULES.
wasm:
	go run ./wasmbin/internal/builder $(MODULES)

wasm-check:
	go run ./wasmbin/internal/builder -check

# Replays the recorded cases under real bash and the GNU tools.
replay:
	go run ./conformance/oracle conformance/testdata/cases/*/*.txt
