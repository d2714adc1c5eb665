# Compiler flags for all that the tools build. R reads this in place of the site's Makevars, and
# before the user's own, which can therefore ask for -g again.
-include $(R_HOME)/etc$(R_ARCH)/Makevars.site

# Debugging symbols slow the build, and make the package sixty times as large.
CFLAGS += -g0
CXXFLAGS += -g0
CXX17FLAGS += -g0

# Eigen gives this warning thousands of times in the packages that use it.
CPPFLAGS += -Wno-ignored-attributes
