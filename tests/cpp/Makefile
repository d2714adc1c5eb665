# Unit tests of the C++ core. They need GNU make, Eigen and doctest (on Debian, libeigen3-dev and
# doctest-dev), and not R.
#
#   make -C tests/cpp                      build and run them all
#   make -C tests/cpp ONLY='*Cholesky*'    only the tests whose names match

EIGEN = /usr/include/eigen3
BUILD = build
ONLY = *

# The core is optimised as in a real build, because some warnings come from the optimiser. The tests
# are not, because they take far longer to compile than to run.
CXXFLAGS = -O2
$(BUILD)/tests/%.o: CXXFLAGS += -O0

src = ../../src
flags = -std=c++17 -pthread -I$(src) -isystem $(EIGEN) $(filter -D%,$(PKG_CPPFLAGS)) -DNDEBUG \
  -Wall -Wextra -Wpedantic -Werror -MMD -MP
core = $(patsubst $(src)/%.cpp,$(BUILD)/core/%.o,$(wildcard $(src)/*/*.cpp))
tests = $(patsubst %.cpp,$(BUILD)/tests/%.o,$(wildcard *.cpp))

.PHONY: test clean
test: $(BUILD)/run
	$< --test-case='$(ONLY)'

clean:
	rm -rf $(BUILD)

# The linker keeps the first copy of an inline function, which should be the core's.
$(BUILD)/run: $(core) $(tests)
	@$(CXX) -pthread $(LDFLAGS) $^ -o $@

$(BUILD)/core/%.o: $(src)/%.cpp Makefile
	@mkdir -p $(@D)
	@$(CXX) $(flags) $(CXXFLAGS) -c $< -o $@

$(BUILD)/tests/%.o: %.cpp Makefile
	@mkdir -p $(@D)
	@$(CXX) $(flags) $(CXXFLAGS) -c $< -o $@

include $(src)/Makevars
-include $(core:.o=.d) $(tests:.o=.d)
