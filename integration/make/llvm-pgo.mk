# Profile-guided optimization with llvm-pgo, for GNU Make 4.3 or later. Copy or
# include this file, after setting the variables:
#
#   PGO_TARGETS = app             # programs and shared libraries
#   PGO_OBJECTS = main.o util.o   # the objects that go into them
#   PGO_TRAIN = ./app typical.txt # a shell command
#   include llvm-pgo.mk
#
# "make pgo-train" writes the profile, and every build from then on uses it.
# The rules must pass CFLAGS or CXXFLAGS to compiles, and LDFLAGS to links.

# cs, instr, autofdo, csspgo or off.
PGO_MODE ?= cs
# thin, full or off.
PGO_LTO ?= thin
# A profile to check in. By default it is kept in PGO_DIR.
PGO_PROFILE ?=
# Flags, counts and other scratch files.
PGO_DIR ?= pgo
# Samples for each second of CPU time, in the sampling modes.
PGO_RATE ?= 1000
PGO_COMPILER ?= $(if $(filter default,$(origin CC)),$(CXX),$(CC))
PGO_RECIPE ?= llvm-pgo-recipe

pgo_quote = '$(subst ','\'',$1)'
pgo_tool = $(call pgo_quote,$(PGO_RECIPE))
pgo_options = --dir=$(PGO_DIR) --mode=$(PGO_MODE) --lto=$(PGO_LTO) \
  --profile=$(call pgo_quote,$(PGO_PROFILE)) \
  $(addprefix --compiler=,$(PGO_COMPILER))
pgo_build := $(MAKE) -f $(firstword $(MAKEFILE_LIST)) $(PGO_TARGETS)
# A line that shares make's job slots runs even under -n, -q and -t.
pgo_dry_run = $(foreach f,n q t,$(findstring $f,$(firstword -$(MAKEFLAGS))))

ifeq ($(filter extra-prereqs,$(.FEATURES)),)
$(warning building without a profile: this needs GNU Make 4.3 or later)
else ifeq ($(shell command -v $(pgo_tool) || :),)
$(warning building without a profile: $(PGO_RECIPE) is not in PATH)
else
pgo_default_goal := $(.DEFAULT_GOAL)

# "private", or a library that a program depends on would get the flags twice.
$(PGO_OBJECTS) $(PGO_TARGETS): private override CFLAGS += @$(PGO_DIR)/compile.rsp
$(PGO_OBJECTS) $(PGO_TARGETS): private override CXXFLAGS += @$(PGO_DIR)/compile.rsp
$(PGO_TARGETS): private override LDFLAGS += @$(PGO_DIR)/link.rsp
$(PGO_OBJECTS) $(PGO_TARGETS): private .EXTRA_PREREQS += $(PGO_DIR)/flags.stamp

$(PGO_DIR)/flags.stamp: pgo-force
	@$(pgo_tool) flags $(pgo_options)

pgo-train:
	+@$(if $(strip $(pgo_dry_run)),:) $(pgo_tool) train $(pgo_options) \
	  --rate=$(PGO_RATE) $(addprefix --binary=,$(PGO_TARGETS)) \
	  $(addprefix --build=,$(pgo_build)) \
	  -- $(SHELL) -ec $(call pgo_quote,$(PGO_TRAIN))

.PHONY: pgo-force pgo-train
.DEFAULT_GOAL := $(pgo_default_goal)
endif
