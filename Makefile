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

.PHONY: all run asan tsan test test-workers test-musl test-package coverage lint format bench races \
  soak install release package clean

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

test-musl:
	@scripts/setup test
	@$(CONFIGURE) -B build/musl --toolchain "$(CURDIR)/cmake/Musl.cmake" -DGYRE_RUNTIME=OFF >/dev/null
	@cmake --build build/musl --target lib-tests fault-tests
	@for poller in epoll uring; do for tests in lib fault; do \
	  GYRE_POLLER=$$poller build/musl/test/$$tests-tests || exit; \
	done; done

# The released packages, with each package manager, on glibc 2.28, and for the other processor.
test-package:
	@scripts/setup release test-package
	@$(MAKE) --no-print-directory package
	@$(NODE) --test --test-concurrency=2 --test-reporter=./test/support/reporter.js test/package/*.test.js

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

release:
	@scripts/setup release
	@for target in x64 arm64; do \
	  $(CONFIGURE) -B build/$$target --toolchain "$(CURDIR)/cmake/Release.cmake" \
	    -DGYRE_TARGET=$$target >/dev/null && cmake --build build/$$target || exit; \
	done

# glibc 2.28 comes from conda-forge. Without that, the packages are for systems like this one.
ifneq ($(shell command -v micromamba || command -v mamba || command -v conda),)
package: BUILDS = build/x64 build/arm64
package: release
else
package: BUILDS = build
package: all
endif
package:
	@rm -rf build/package
	@for build in $(BUILDS); do \
	  cpack --config $$build/CPackConfig.cmake -B build/package >/dev/null || exit; \
	done
	@rm -rf build/package/_CPack_Packages
	@PATH="$(CURDIR)/.deps/conda/bin:$$PATH" node scripts/pack-npm.js build/package $(BUILDS) >/dev/null
	@ls build/package/*
	@$(if $(filter build,$(BUILDS)),echo "These need this processor and this glibc. With micromamba they would need neither.")

clean:
	rm -rf build
