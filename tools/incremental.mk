# tools/setup.R adds this to its copy of src/Makevars, so that objects can be kept between builds.

# The compiler lists the headers that each object includes.
PKG_CPPFLAGS += -MMD -MP
-include $(OBJECTS:.o=.d)

# The stamp is written only when R, a linked package, the compiler or a flag has changed.
$(OBJECTS): toolchain.stamp
toolchain.stamp: always
	@echo "$$R_AND_LINKED_VERSIONS" $(CXX) $(ALL_CPPFLAGS) $(ALL_CXXFLAGS) >new.stamp
	@$(CXX) --version >>new.stamp
	@cmp -s new.stamp $@ || mv new.stamp $@

# Linking is quick, and its flags or its list of objects may have changed.
$(SHLIB): always
.PHONY: always
