# A thin front for CMake. Every target installs what it needs first.
SCRIPT ?=
PREFIX ?= /usr/local
QUICKJS ?=
export QUICKJS

CONFIGURE = cmake -G Ninja --log-level=WARNING -DQUICKJS_PREFIX="$(QUICKJS)"
ORACLES = -DGYRE_ORACLE_PREFIX="$(CURDIR)/.deps/conda"
NODE = .deps/conda/bin/node

.PHONY: all run asan tsan test coverage lint format bench soak install package clean

all:
	@scripts/setup build
	@$(CONFIGURE) -B build $(ORACLES) >/dev/null
	@cmake --build build

run: all
	@build/bin/gyre $(if $(SCRIPT),"$(SCRIPT)",explain examples/phases.js)

asan:
	@scripts/setup test
	@$(CONFIGURE) -B build/asan $(ORACLES) -DGYRE_SANITIZE=address,undefined >/dev/null
	@cmake --build build/asan --target all tests

tsan:
	@scripts/setup test
	@$(CONFIGURE) -B build/tsan $(ORACLES) -DGYRE_SANITIZE=thread -DGYRE_RUNTIME=OFF >/dev/null
	@cmake --build build/tsan --target all tests

test: all asan tsan
	@cmake --build build --target tests
	@scripts/test

coverage:
	@scripts/setup test
	@$(CONFIGURE) -B build/coverage $(ORACLES) -DCMAKE_C_FLAGS=--coverage >/dev/null
	@cmake --build build/coverage --target all tests
	@scripts/line-coverage

lint: all
	@scripts/setup test lint
	@scripts/lint

format:
	@scripts/format

bench: all
	@scripts/setup bench
	@cmake --build build --target benchmarks
	@$(NODE) bench/run.js $(WORKLOADS)

soak: all
	@scripts/setup bench
	@$(NODE) bench/soak/run.js $(MINUTES)

install: all
	@cmake --install build --prefix "$(PREFIX)"

package: all
	@scripts/setup package
	@cpack --config build/CPackConfig.cmake

clean:
	rm -rf build
