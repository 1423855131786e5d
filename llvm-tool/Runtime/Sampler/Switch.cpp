//===- Switch.cpp - Moving between the program and the sampler ------------===//

#include "Runtime/Sampler/Switch.h"

using namespace llvm::pgo;
using namespace llvm::pgo::sampler;

__thread Scratch sampler::ThreadScratch;
