# The usual commands. Each installs its missing dependencies, and builds with CMake.
BUILD ?= build
JOBS ?= $(shell nproc)
export PATH := $(or $(XDG_DATA_HOME),$(HOME)/.local/share)/lockstep/tools/bin:$(PATH)

# $(call configure,STAGE,CMAKE-FLAGS)
define configure
	@cmake/setup.sh $(1)
	@cmake -S . -B $(BUILD) $(if $(wildcard $(BUILD)/CMakeCache.txt),,-G Ninja) --log-level=WARNING $(2) $(CMAKE_FLAGS) >/dev/null
endef

.PHONY: all demo test sanitize lint format package check-packages bench fuzz clean

all: ## Build the command and the libraries
	$(call configure,build)
	@cmake --build $(BUILD) -j $(JOBS) --target lockstep_completions lockstep_gtest

demo: all ## Run examples/policies on real AMPEL
	$(BUILD)/bin/lockstep run examples/policies

test: ## Build and run the tests
	$(call configure,test,-DLOCKSTEP_BUILD_TESTS=ON)
	@cmake --build $(BUILD) -j $(JOBS)
	@ctest --test-dir $(BUILD) -j $(JOBS) --output-on-failure

sanitize: ## Run the tests under ASan and UBSan, and the scheduler's under TSan
	@cmake/setup.sh test
	@.ci/sanitize $(BUILD) $(JOBS) $(CMAKE_FLAGS)

lint: override BUILD := $(BUILD)/lint
lint: ## Check the format, and run every linter
	$(call configure,lint,-DLOCKSTEP_BUILD_TESTS=ON -DCMAKE_BUILD_TYPE=None -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON -DLOCKSTEP_UNITY_BUILD=OFF)
	@.ci/lint $(BUILD)

format: ## Format the sources
	@cmake/setup.sh lint
	@git ls-files -co --exclude-standard '*.cpp' '*.h' | xargs clang-format-22 -i
	@gofmt -w engines/ampel/worker
	@ruff format --quiet

package: all ## Make a .deb and a .tar.gz in $(BUILD)
	@cd $(BUILD) && cpack

check-packages: package ## Run a policy repository with each installation method
	@.ci/check-packages $(BUILD)

bench: ## Time lockstep beside its baselines; SUITES=DIRECTORY names the AMPEL suites
	$(call configure,bench)
	@cmake --build $(BUILD) -j $(JOBS) --target lockstep_cli null_worker spawn_loop bench_gtest
	@python3 -B bench/bench.py $(BUILD)/bin $(SUITES) $(BENCH_FLAGS)

FUZZ_SECONDS ?= 30
fuzz_flags := -fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow -fno-sanitize-recover=all \
  --gcc-install-dir=$$(dirname "$$(g++ -print-libgcc-file-name)") -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS
fuzz: override BUILD := $(BUILD)/libfuzzer
fuzz: ## Run libFuzzer on each parser for FUZZ_SECONDS; FUZZ_TARGETS="json yaml" selects some
	$(call configure,fuzz,-DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_BUILD_TYPE=None "-DCMAKE_CXX_FLAGS=$(fuzz_flags)")
	@cmake --build $(BUILD) -j $(JOBS) --target lockstep_fuzz
	@cd $(BUILD) && for target in $(or $(FUZZ_TARGETS),$$(bin/lockstep_fuzz)); do \
	  bin/lockstep_fuzz --target=$$target corpus/$$target -max_total_time=$(FUZZ_SECONDS) -timeout=10 \
	    -artifact_prefix=$$PWD/$$target- 2>$$target.log || { tail -n 60 $$target.log; exit 1; }; \
	  echo "$$target: $$(tail -n 1 $$target.log)"; \
	done

clean:
	rm -rf $(BUILD)
