# A thin front for CMake. Every target installs what it needs first.
SCRIPT ?=
PREFIX ?= /usr/local
# Folders to use in place of what scripts/setup would fetch.
QUICKJS ?=
LLHTTP ?=
export QUICKJS LLHTTP

CONFIGURE = cmake -G Ninja --log-level=WARNING --no-warn-unused-cli \
  -DQUICKJS_SOURCE:PATH="$$(realpath -s "$${QUICKJS:-.deps/quickjs}")" \
  -DLLHTTP_SOURCE:PATH="$$(realpath -s "$${LLHTTP:-.deps/llhttp}")" \
  -DGYRE_ORACLE_PREFIX="$(CURDIR)/.deps/conda"
NODE = .deps/conda/bin/node

# What scripts/setup installs besides the build's own needs, before CMake looks for it.
test test-workers: NEEDS = test
lint: NEEDS = test lint
bench soak: NEEDS = bench
races: NEEDS = races
package: NEEDS = package

.PHONY: all run asan tsan test test-workers coverage lint format bench races soak install package clean

all:
	@scripts/setup $(NEEDS)
	@$(CONFIGURE) -B build -DGYRE_RUNTIME=ON >/dev/null
	@cmake --build build

run: all
	@build/bin/gyre $(if $(SCRIPT),"$(SCRIPT)",explain examples/phases.js)

asan:
	@scripts/setup test
	@$(CONFIGURE) -B build/asan -DGYRE_SANITIZE=address,undefined >/dev/null
	@cmake --build build/asan --target all tests

tsan:
	@scripts/setup test
	@$(CONFIGURE) -B build/tsan -DGYRE_SANITIZE=thread -DGYRE_RUNTIME=OFF >/dev/null
	@cmake --build build/tsan --target lib-tests

test: all asan tsan
	@cmake --build build --target tests
	@scripts/test

# Apart from `make test`, since it builds the engine a third time.
test-workers: all
	@$(CONFIGURE) -B build/workers -DGYRE_SANITIZE=thread >/dev/null
	@cmake --build build/workers --target gyre
	@GYRE_CACHE="$(CURDIR)/build/cache" scripts/cases --runtime build/workers/bin/gyre \
	  $$(grep -rlE --include='*js' --exclude-dir=node_modules 'worker_threads|pino|piscina' test/cases)

coverage:
	@scripts/setup test
	@$(CONFIGURE) -B build/coverage -DCMAKE_C_FLAGS=--coverage >/dev/null
	@cmake --build build/coverage --target all tests
	@scripts/line-coverage

lint: all
	@scripts/lint

format:
	@scripts/format

bench: all
	@cmake --build build --target benchmarks
	@$(NODE) bench/run.js $(WORKLOADS)

races: all
	@$(NODE) bench/races/run.js

soak: all
	@$(NODE) bench/soak/run.js $(MINUTES)

install: all
	@cmake --install build --prefix "$(PREFIX)"

package: all
	@cpack --config build/CPackConfig.cmake

clean:
	rm -rf build
