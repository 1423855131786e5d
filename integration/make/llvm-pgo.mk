# Profile-guided optimization with llvm-pgo, for GNU Make 4.3 or later. Copy or
# include this file, after setting the variables:
#
#   PGO_TARGETS = app             # programs and shared libraries
#   PGO_OBJECTS = main.o util.o   # the objects that go into them
#   PGO_TRAIN = ./app typical.txt # a shell command
#   include llvm-pgo.mk
#
# "make pgo-train" writes the profile, and every build from then on uses it.

# cs, instr, autofdo, csspgo or off.
PGO_MODE ?= cs
# thin, full or off.
PGO_LTO ?= thin
# A profile to check in. By default it is kept in PGO_DIR.
PGO_PROFILE ?=
# The directory of llvm-pgo's own files.
PGO_DIR ?= pgo
# Samples for each second of CPU time. With 0, llvm-pgo chooses.
PGO_RATE ?= 0
PGO_COMPILER ?= $(if $(filter default,$(origin CC)),$(CXX),$(CC))
PGO_TOOL ?= llvm-pgo

pgo_quote = '$(subst ','\'',$1)'
pgo_tool = $(call pgo_quote,$(PGO_TOOL))
pgo_options = --dir=$(PGO_DIR) --mode=$(PGO_MODE) --lto=$(PGO_LTO) \
  --profile=$(call pgo_quote,$(PGO_PROFILE)) \
  $(addprefix --compiler=,$(PGO_COMPILER))
pgo_build := $(MAKE) -f $(firstword $(MAKEFILE_LIST)) $(PGO_TARGETS)
# A line that shares make's job slots runs even under -n, -q and -t.
pgo_dry_run = $(foreach f,n q t,$(findstring $f,$(firstword -$(MAKEFLAGS))))
# A shim in PATH does not see a compiler that is named by its path.
pgo_launch = $(if $(findstring /,$(firstword $($1))),$(eval \
  override $1 := $$(pgo_tool) shim $$(call pgo_quote,$$(abspath $(PGO_DIR))) \
  -- $$($1)))

ifeq ($(filter extra-prereqs,$(.FEATURES)),)
$(warning building without a profile: this needs GNU Make 4.3 or later)
else ifeq ($(shell command -v $(pgo_tool) || :),)
$(warning building without a profile: $(PGO_TOOL) is not in PATH)
else
pgo_default_goal := $(.DEFAULT_GOAL)

$(PGO_OBJECTS) $(PGO_TARGETS): export PATH := $(abspath $(PGO_DIR))/shims:$(PATH)
$(PGO_OBJECTS) $(PGO_TARGETS): private .EXTRA_PREREQS += $(PGO_DIR)/flags.stamp

$(PGO_DIR)/flags.stamp: pgo-force
	@$(pgo_tool) recipe --action=plan $(pgo_options)
	$(call pgo_launch,CC)$(call pgo_launch,CXX)

pgo-train:
	+@$(if $(strip $(pgo_dry_run)),:) $(pgo_tool) recipe --action=train \
	  $(pgo_options) --rate=$(PGO_RATE) $(addprefix --build=,$(pgo_build)) \
	  -- $(SHELL) -ec $(call pgo_quote,$(PGO_TRAIN))

.PHONY: pgo-force pgo-train
.DEFAULT_GOAL := $(pgo_default_goal)
endif
